import pytest

import graphmem
from graphmem.core.placement import Rule
from graphmem.settings import Settings


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "config.toml").write_text(text, encoding="utf-8-sig")
        return tmp_path / "config.toml"

    return write


def test_an_argument_beats_the_environment_which_beats_the_file(config, tmp_path, monkeypatch):
    monkeypatch.setenv(
        "GRAPHMEM_CONFIG", str(config('db = "m.db"\ntz = "Europe/Kyiv"\n[model]\nmodel = "a"'))
    )
    assert (Settings.load().db, str(graphmem.Memory().zone)) == (tmp_path / "m.db", "Europe/Kyiv")
    monkeypatch.setenv("GRAPHMEM_TZ", "asia/shanghai")
    monkeypatch.setenv("GRAPHMEM_MODEL", "b")
    assert (Settings.load().model.model, str(graphmem.Memory().zone)) == ("b", "Asia/Shanghai")
    assert str(graphmem.Memory(tz="+02:00").zone) == "UTC+02:00"


def test_the_default_store_is_in_the_users_own_folder():
    assert Settings.load().db.is_relative_to(Settings.load().db.home())


def test_rules_are_read_in_order(config):
    rules = Settings.load(
        config('[[rule]]\nfolder = "Bot"\nspace = "Hermes"\n[[rule]]\ntype = "diary"\nprivate = true')
    ).rules
    assert rules == (Rule(folder="Bot", space="hermes"), Rule(type="diary", private=True))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("db = ", "line 1|end of document"),
        ('[[rule]]\nfolder = "A"\nprivat = true', r'unknown setting "privat" in \[\[rule\]\] 1'),
        ('[[rule]]\nfolder = "A"\norigin = "robot"', 'unknown origin "robot"'),
        ('[[rule]]\norigin = "agent"', "needs a folder"),
        ('[consolidate]\nwait_for = "six"', '"wait_for"'),
    ],
)
def test_a_bad_setting_is_an_error_that_names_the_file(config, text, message):
    with pytest.raises(graphmem.InputError, match=f"config.toml: .*({message})"):
        Settings.load(config(text))
