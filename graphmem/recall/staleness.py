"""What must come with a sentence so that a stale value never stands alone."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache

from graphmem import languages
from graphmem.core.dates import Period
from graphmem.core.patterns import lazy
from graphmem.core.results import Fact, Hit
from graphmem.privacy.filter import PrivacyFilter
from graphmem.recall import queries, stale_queries
from graphmem.recall.sentences import Excerpt, Reader
from graphmem.search.ranking import passage_hit
from graphmem.store.facts import facts_by_id, of_timeline
from graphmem.store.passages import passages_by_id
from graphmem.store.view import View
from graphmem.text.markdown import without_properties

CHANGED = "since changed"
SUPERSEDES = languages.words("supersedes")
FIELD_OR_TASK = lazy(r"(?:[-*+] )?[^:.!?\[(]{1,60}:: |[-*+] \[.\] ")
_SUPERSEDED_BY = languages.words("superseded_by")
_SUPERSEDED = languages.words("superseded_states")
_CORRECTING = lazy(languages.bounded("correction_words"), re.I)
_STARRED = lazy(r"\*\w[^*]{0,30}|[^*]{0,30}\w\*")
"""How a chat corrects a word in any language: "*Tuesday"."""
_LETTER = lazy(r"\w")
_ANSWERS_FOLLOWED = 3
_MOST_CORRECTIONS = 3
_TURNS = 4
_MOST_UPDATES = 2


def is_correcting(text: str) -> bool:
    return bool(_CORRECTING.search(text) or _STARRED.fullmatch(text.strip()))


def next_turn_corrections(view: View, hits: Sequence[Hit], at: Period | None) -> dict[int, list[Hit]]:
    """For the best messages, the same speaker's "sorry, I meant Tuesday", which no search would find."""
    best = [hit for hit in hits[:_ANSWERS_FOLLOWED] if hit.conversation is not None]
    found = {hit.id: _corrections_of(view, hit.id, at) for hit in best}
    turns = {turn for own in found.values() for turn in own}
    stored = passages_by_id(view, turns) if turns else {}
    return {hit.id: [passage_hit(stored[turn], hit.score, 0) for turn in found[hit.id]] for hit in best}


def _corrections_of(view: View, message: int, at: Period | None) -> list[int]:
    """In order of time, as a correction may be corrected. After a bare "oops", the next turn has the news."""
    found, is_announced = [message], False
    for _ in range(_MOST_CORRECTIONS):
        turns = queries.next_turns(view, found[-1], _TURNS, at)
        if not (correcting := [(turn, text) for turn, text in turns if is_announced or is_correcting(text)]):
            break
        turn, text = correcting[0]
        found.append(turn)
        is_announced = not _LETTER.search(_CORRECTING.sub("", text))
    return found[1:]


def later_updates(answer: Hit, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """What was said after the answer, on its subject, and tells of a change: "it has moved to 9"."""
    said = max(each.said_at for each in answer.fact.sources) if answer.fact else answer.said_at

    def is_update(excerpt: Excerpt) -> bool:
        """Messages that came with no time all have that of their import."""
        hit = excerpt.hit
        if not (said and hit.said_at and hit.conversation is not None):
            return False
        is_later = hit.said_at > said or (hit.said_at == said and not answer.fact and hit.id > answer.id)
        on_topic = (each.text for each in excerpt.sentences if each.asked or answer.fact)
        return is_later and any(map(_CORRECTING.search, on_topic))

    return list(filter(is_update, excerpts))[:_MOST_UPDATES]


def wrong_fields(view: View, hits: Sequence[Hit]) -> set[tuple[int, str]]:
    """The properties and fields that a note still has, though they were taken back, each with its passage."""
    texts = {hit.id: hit.text for hit in hits if not hit.fact and hit.conversation is None}
    return {
        (passage, line)
        for passage, line in (stale_queries.lines_taken_back(view, texts) if texts else ())
        if FIELD_OR_TASK.match(line) or line not in without_properties(texts[passage])
    }


def as_corrected(hit: Hit, wrong: Collection[tuple[int, str]], reader: Reader) -> Hit:
    """A passage does not answer by a line that is left out of it."""
    if hit.fact or not any(passage == hit.id for passage, _ in wrong):
        return hit
    rest = "\n".join(line for line in hit.text.split("\n") if (hit.id, line.strip()) not in wrong)
    lost = reader.asked_in(hit.text) - reader.asked_in(rest)
    return replace(hit, coverage=max(0, hit.coverage - reader.share(lost)))


class Outdated:
    """The sentences from which a fact was read that no longer holds, and the notes that were superseded."""

    def __init__(
        self, view: View, privacy: PrivacyFilter, excerpts: Sequence[Excerpt], about: set[int], period: Period
    ) -> None:
        self._view, self._prose = view, cache(privacy.prose)
        passages = [each.passage for each in excerpts]
        self._claims: dict[int, list[stale_queries.StaleClaim]] = {}
        subjects = [member for entity in about for member in view.names.merged.members(entity)]
        for claim in stale_queries.stale_claims(view, passages, subjects, period):
            if claim.fact is None or view.rules.kind(claim.relation) != "event":
                self._claims.setdefault(claim.passage, []).append(claim)
        notes = {each.note_id for each in passages if each.note_id}
        superseding = stale_queries.superseding(view, notes, period, SUPERSEDES, _SUPERSEDED_BY, _SUPERSEDED)
        self._superseding = {
            note: [fact.id for fact in privacy.facts(facts_by_id(view, ids))]
            for note, ids in superseding.items()
        }

    def claims_in(self, excerpt: Excerpt, place: int) -> list[stale_queries.StaleClaim]:
        sentence = excerpt.sentences[place].text.strip()
        quoted = (
            (claim, self._prose(claim.quote or "")) for claim in self._claims.get(excerpt.passage.id, ())
        )
        return [claim for claim, quote in quoted if quote in sentence or sentence in quote]

    def facts_for(self, excerpt: Excerpt, place: int) -> list[Fact] | None:
        """Those that say how things stand now, if there are any. None if the sentence is not outdated."""
        stale = self.claims_in(excerpt, place)
        ids = [*self._superseding.get(excerpt.passage.note_id or 0, ())]
        if not (stale or ids):
            return None
        for claim in stale:
            timeline = of_timeline(self._view, claim.subject, claim.relation)
            ids += [claim.fact] if claim.fact else queries.newest_facts(self._view, timeline, 1)
        return facts_by_id(self._view, list(dict.fromkeys(ids)))
