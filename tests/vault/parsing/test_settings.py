import json
from datetime import UTC, date

import pytest

from graphmem.core import dates
from graphmem.vault.obsidian_settings import VaultSettings

PERIODIC = "plugins/periodic-notes/data.json"


@pytest.fixture
def load(tmp_path):
    def load(files, folder=".obsidian"):
        for name, content in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return VaultSettings.load(tmp_path)

    return load


def label(settings, path):
    period = settings.period_of(path, UTC)
    return period and period.label


def test_templates_are_skipped_wherever_they_are_set(load):
    settings = load(
        {
            "templates.json": {"folder": "/Шаблони/"},
            "plugins/templater-obsidian/data.json": {"templates_folder": "Meta/T"},
            "daily-notes.json": {"template": "Daily/Blank"},
            PERIODIC: {"weekly": {"enabled": True, "template": "Week.md"}},
        }
    )
    for path in ("шаблони/a/b.md", "Meta/T/a.md", "Daily/Blank.md", "Week.md"):
        assert settings.why_skipped(path) == "template"
    for path in ("Шаблони.md", "Meta/Tea/a.md", "Daily/Blanket.md", "Templates/a.md"):
        assert settings.why_skipped(path) is None


@pytest.mark.parametrize("folder", ["", "/", ".", "./", None, 7])
def test_a_template_folder_at_the_root_skips_nothing(load, folder):
    assert load({"templates.json": {"folder": folder}}).why_skipped("Note.md") is None


def test_excluded_files_are_prefixes_or_patterns(load):
    settings = load(
        {"app.json": {"userIgnoreFilters": ["archive/", r"/(?<x>draft)\.md$/", "*.md", "/(/", "", 3]}}
    )
    assert settings.why_skipped("Archive/a.md") == "excluded in Obsidian's settings"
    assert settings.why_skipped("x/My DRAFT.md") == "excluded in Obsidian's settings"
    assert settings.why_skipped("x/Archive/a.md") is None
    assert [warning.where for warning in settings.warnings] == [".obsidian/app.json"]


@pytest.mark.parametrize(
    ("path", "why"),
    [
        ("Plan (Conflicted copy Laptop 202612251430).md", "sync conflict copy"),
        ("a/Plan.sync-conflict-20261225-143000-ABCDEF2.md", "sync conflict copy"),
        ("Plan (Ann's conflicted copy 2026-12-25).md", "sync conflict copy"),
        ("Plan (Конфликтующая копия с компьютера PC 2026-12-25).md", "sync conflict copy"),
        ("Plan (Ann 的冲突副本 2026-12-25).md", "sync conflict copy"),
        ("Plan (conflicted copy 2026-12-25 143000).md", "sync conflict copy"),
        ("Plan 2.md", None),
        ("What is a conflicted copy.md", None),
    ],
)
def test_conflict_copies_are_skipped(load, path, why):
    assert load({}).why_skipped(path) == why


def test_a_renamed_config_folder_and_a_byte_order_mark_are_read(load):
    settings = load({"templates.json": b'\xef\xbb\xbf{"folder": "T"}'}, folder=".config")
    assert (settings.why_skipped("T/a.md"), settings.warnings) == ("template", [])


@pytest.mark.parametrize(
    "content", [b'{"folder": ', b"[]", b"\x00\x00\x00", pytest.param(b"[" * 100_000, id="deep")]
)
def test_a_broken_file_costs_only_itself(load, content):
    settings = load({"app.json": content, "templates.json": {"folder": "T"}})
    assert [warning.where for warning in settings.warnings] == [".obsidian/app.json"]
    assert settings.why_skipped("T/a.md") == "template"


def test_the_fingerprint_follows_only_settings_that_matter(load):
    first = load({"app.json": {"vimMode": True}}).fingerprint
    assert load({"app.json": {"vimMode": False, "userIgnoreFilters": None}}).fingerprint == first
    changes = [
        {"app.json": {"userIgnoreFilters": ["a"]}},
        {"templates.json": {"folder": "T"}},
        {"daily-notes.json": {"format": "DD.MM.YYYY"}},
    ]
    assert len({first, *(load(files).fingerprint for files in changes)}) == 4


@pytest.mark.parametrize(
    ("moment_format", "name"),
    [
        ("", "2026-12-04"),
        ("DD-MM-YYYY", "04-12-2026"),
        ("MM-DD-YY", "12-04-26"),
        ("YYYY-DD-MM", "2026-04-12"),
        ("YYYY/MM/DD", "2026/12/04"),
        ("YYYY/MM-MMMM/YYYY-MM-DD-ddd", "2026/12-December/2026-12-04-Fri"),
        ("YYYY/MMMM/DD.MM.YYYY", "moved/04.12.2026"),
        ("dddd, MMMM Do YYYY", "Friday, December 4th 2026"),
        ("D MMMM YYYY, dddd", "4 грудня 2026, п’ятниця"),
        ("D MMM YYYY [г.]", "4 дек. 2026 г."),
        ("YYYY年MMMDo dddd", "2026年12月4日 星期五"),
        ("[Day] DDDD [of] YYYY", "Day 338 of 2026"),
        ("GGGG-[W]WW-E", "2026-W49-5"),
    ],
)
def test_a_daily_note_is_read_by_the_vaults_format(load, moment_format, name):
    settings = load({"daily-notes.json": {"folder": "Daily", "format": moment_format}})
    assert label(settings, f"Daily/{name}.md") == "2026-12-04"


def test_periodic_notes_have_their_own_periods(load):
    plans = {kind: {"enabled": True, "folder": "P"} for kind in ("weekly", "quarterly", "yearly")}
    settings = load({PERIODIC: {**plans, "monthly": {"enabled": True, "format": "MMMM YYYY"}}})
    names = ["P/2026-W52.md", "P/2026-Q4.md", "P/2026.md", "Грудень 2026.md", "Books/1984.md"]
    assert [label(settings, name) for name in names] == ["2026-W52", "2026-Q4", "2026", "2026-12", None]


@pytest.mark.parametrize(
    ("calendar", "first_day"),
    [
        ({}, date(2027, 1, 4)),
        ({"localeOverride": "ru"}, date(2027, 1, 4)),
        ({"localeOverride": "en"}, date(2026, 12, 27)),
        ({"localeOverride": "uk"}, date(2026, 12, 28)),
        ({"weekStart": "sunday"}, date(2026, 12, 27)),
    ],
)
def test_locale_weeks_follow_the_calendar_settings(load, calendar, first_day):
    settings = load({PERIODIC: {"weekly": {"enabled": True}}, "plugins/calendar/data.json": calendar})
    assert settings.period_of("2027-W01.md", UTC) == dates.days(first_day, 7, "2027-W01", UTC)


def test_a_unique_note_names_a_moment_and_may_have_a_title(load):
    settings = load({"zk-prefixer.json": {}})
    assert settings.period_of("197001010001 An idea.md", UTC) == dates.moment(60 * dates.SECOND)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("a/2026-12-25.md", "2026-12-25"),
        ("2026年1月5日.md", "2026-01-05"),
        ("2026-W53.md", "2026-W53"),
        ("2026-12.md", "2026-12"),
        ("2026-Q4.md", "2026-Q4"),
        ("2025-W53.md", None),
        ("2026-02-30.md", None),
        ("03-04-2026.md", None),
        ("1984.md", None),
        ("202612250945.md", None),
        ("2026-12-25 Party plan.md", None),
        ("2026-12-25.png", None),
    ],
)
def test_without_settings_only_year_first_names_are_dates(load, path, expected):
    assert label(load({}), path) == expected


@pytest.mark.parametrize(
    ("form", "path", "week"),
    [
        ("YYYY/MM MMMM/YYYY-[W]ww", "2025/12 December/2025-W01.md", "2026-W01"),
        ("YYYY/MM MMMM/YYYY-[W]ww", "2025/01 January/2025-W01.md", "2025-W01"),
        ("YYYY/MM/YYYY-[W]WW", "2021/01/2021-W53.md", "2020-W53"),
        ("YYYY/[Q]Q/[W]ww", "2025/Q4/W01.md", "2026-W01"),
        ("YYYY/MM/gggg-[W]ww", "2025/12/2026-W01.md", "2026-W01"),
    ],
)
def test_a_week_at_new_year_goes_by_the_month_that_it_is_filed_under(load, form, path, week):
    assert label(load({PERIODIC: {"weekly": {"enabled": True, "format": form}}}), path) == week
