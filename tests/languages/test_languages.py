import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphmem import languages
from graphmem.core.names import digest
from graphmem.languages.language import Language
from graphmem.recall.questions import needs_no_memory
from graphmem.text.common_words import FROZEN_STOP_WORDS

LENGTHS = {
    "months": 12,
    "short_months": 12,
    "weekdays": 7,
    "seasons": 4,
    "units": 4,
    "near_days": 5,
    "last_this_next": 3,
}


@pytest.mark.parametrize("language", languages.LANGUAGES, ids=lambda language: language.code)
def test_a_language_is_well_formed(language):
    for field, length in LENGTHS.items():
        assert len(getattr(language, field)) in (0, length), field
    for field in Language._fields:
        if field not in ("spaced", "relation_questions"):  # which is never read as a pattern
            assert re.compile(languages.pattern(field, [language])).groups == 0, field
        if field != "spaced":
            assert not re.search(r"(?<!\\)[A-ZА-Я]", str(getattr(language, field))), field


@pytest.mark.parametrize("text", ["Thanks so much!", "See you tomorrow. Bye!"])
def test_an_underscore_is_a_space_in_any_part_of_a_phrase(text):
    assert needs_no_memory(text)


def test_an_empty_field_matches_nothing():
    assert re.search(languages.bounded("ago") + languages.pattern("ago", [Language()]), "ago ago") is None


def test_what_index_keys_and_tombstones_are_made_from_has_not_changed():
    rules = [
        " ".join([each.case_endings, each.doubtful_endings, each.untitled, *each.romanizations]).split()
        for each in languages.FROZEN
    ]
    assert digest(rules, sorted(FROZEN_STOP_WORDS)) == -6532148360717952117


@pytest.mark.parametrize(
    "field", ["months", "seasons", "weekdays", "units", "near_days", "ago", "lately", "last_year"]
)
@given(data=st.data())
def test_the_quick_look_misses_no_entry(field, data):
    text = data.draw(st.from_regex(languages.pattern(field), fullmatch=True))
    assert languages.may_be_in(text, field)
    assert not languages.may_be_in("who owes money?", field)
