"""Filling a budget with the sentences that matter, and setting them out by conversation, in order of time."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence

from graphmem.core import dates
from graphmem.privacy.filter import PrivacyFilter
from graphmem.recall import fitting
from graphmem.recall.excerpts import cite_passage
from graphmem.recall.fact_lines import space_label, weak_origin
from graphmem.recall.sentences import Excerpt
from graphmem.recall.staleness import is_correcting
from graphmem.store.passages import Passage
from graphmem.store.view import View
from graphmem.text.markdown import cut

TITLE = "Passages:"
_MANY_SITTINGS = 4
"""From so many of one source on, its name is given once, above them."""
_HEAD = 25
"""About what a passage's citation costs, which its first sentence has to earn."""
_GAP, _SHORTEST_HEAD = 2, 8
_OF_A_CORRECTION = 3
_LONGEST_SPEAKER = 40
_LONG_EXCERPT = 400

Escort = Callable[[Excerpt, int, int], int | None]
"""Adds what must come with a sentence of an excerpt, in some room. Gives the room taken, or None."""


def _correcting_places(correction: Excerpt) -> list[int]:
    """The sentence that takes something back, and then those around it."""
    places = range(len(correction.sentences))
    first = next((place for place in places if is_correcting(correction.sentences[place].text)), 0)
    around = places[max(0, min(first - 1, len(places) - _OF_A_CORRECTION)) :][:_OF_A_CORRECTION]
    return sorted(around, key=lambda place: (place < first, abs(place - first)))


def _holder(passage: Passage) -> str:
    """The file or the program of a message."""
    return passage.source.removesuffix(f": {passage.conversation}") if passage.conversation else ""


class PassageLines:
    """`corrections` has the messages that take back another, by its id. It is not shown without them."""

    def __init__(
        self,
        view: View,
        privacy: PrivacyFilter,
        excerpts: Sequence[Excerpt],
        question: str,
        corrections: Mapping[int, Sequence[Excerpt]],
    ) -> None:
        # The latest first: it is the one that holds.
        self._corrections = {
            message: [(each, _correcting_places(each)) for each in reversed(own)]
            for message, own in corrections.items()
        }
        self._corrections |= {
            each.passage.id: own[:place]
            for own in self._corrections.values()
            for place, (each, _) in enumerate(own)
            if not self._corrections.get(each.passage.id)
        }
        self._view, self._privacy, self._excerpts, self._question = view, privacy, excerpts, question
        holders = Counter({self._sitting(each.passage): _holder(each.passage) for each in excerpts}.values())
        self._named_once = {holder for holder, count in holders.items() if holder and count >= _MANY_SITTINGS}
        self._sittings: dict[Hashable, list[Excerpt]] = {}
        self._titles: set[str] = set()
        self._heads: dict[tuple[object, ...], str] = {}

    def _sitting(self, passage: Passage) -> Hashable:
        """Only its first message is dated, so it ends with the owner's day."""
        if passage.note_id:
            return passage.id
        return passage.source, dates.to_datetime(passage.said.start, self._view.zone).date()

    def _lacks_correction(self, excerpt: Excerpt) -> bool:
        corrections = self._corrections.get(excerpt.passage.id, ())
        return any(places[0] not in each.shown for each, places in corrections)

    def fill(self, room: int, budget: int, escort: Escort) -> int:
        """Takes sentences by their worth for their length, and gives the room that is left."""
        longest = max(_LONG_EXCERPT, budget // 4)
        tried: set[Excerpt] = set()
        for excerpt, place in self._best_first():
            if self._sittings and room < fitting.SHORTEST_CUT:
                break
            sentence = excerpt.sentences[place]
            if excerpt in tried and not excerpt.shown:  # without its best sentence, the rest is noise
                continue
            tried.add(excerpt)
            if self._lacks_correction(excerpt):
                continue
            if sum(len(excerpt.sentences[each].text) for each in excerpt.shown) >= longest:
                continue
            if self._sittings and len(sentence.text) + _SHORTEST_HEAD * (not excerpt.shown) > room:
                continue
            if any(sentence.text.strip() == excerpt.sentences[each].text.strip() for each in excerpt.shown):
                continue
            remark = excerpt.remark
            frame = _GAP if excerpt.shown else self._cost_of_opening(excerpt)
            if not self._sittings and fitting.SHORTEST_CUT <= room - frame < len(sentence.text):
                shorter = fitting.around(sentence.text, self._question, room - frame)
                sentence = excerpt.sentences[place] = sentence._replace(text=shorter)
            left = room - frame - len(sentence.text)
            if left >= 0 and (taken := escort(excerpt, place, left)) is not None:
                room = left - taken - (len(excerpt.remark or "") + 3) * (excerpt.remark != remark)
                self._show(excerpt, place)
        return room

    def _best_first(self) -> list[tuple[Excerpt, int]]:
        ranked: list[tuple[float, bool, int, Excerpt, int]] = []
        for excerpt in self._excerpts:
            worths = [each.worth / (len(each.text) + _HEAD) for each in excerpt.sentences]
            first = max(range(len(worths)), key=worths.__getitem__)
            for place, sentence in enumerate(excerpt.sentences):
                worth = min(worths[first], sentence.worth / (len(sentence.text) + _HEAD // 3))
                ranked.append((-excerpt.weight * worth, place != first, len(ranked), excerpt, place))
        order = []
        opening = {each: places[0] for own in self._corrections.values() for each, places in own}
        for *_, excerpt, place in sorted(ranked):
            # First, so that they are sure of their room.
            for correction, places in self._corrections.get(excerpt.passage.id, ()):
                order += [(correction, each) for each in places]
            order += [(excerpt, opening.get(excerpt, place)), (excerpt, place)]
        return list(dict.fromkeys(order))

    def _show(self, excerpt: Excerpt, place: int) -> None:
        if not excerpt.shown:
            self._sittings.setdefault(self._sitting(excerpt.passage), []).append(excerpt)
            self._titles.add(self._title(excerpt.passage))
        excerpt.shown.add(place)

    def _cost_of_opening(self, excerpt: Excerpt) -> int:
        title, others = self._title(excerpt.passage), self._sittings.get(self._sitting(excerpt.passage), [])
        heads = (self._heads_of(group) for group in ([*others, excerpt], others))
        with_it, without = (fitting.size([head for head, _ in each]) for each in heads)
        return with_it - without + (title not in self._titles) * fitting.size([title])

    def _title(self, passage: Passage) -> str:
        holder = _holder(passage)
        return f"Messages in {self._privacy.citation(holder)}:" if holder in self._named_once else TITLE

    def _heads_of(self, sitting: Sequence[Excerpt]) -> list[tuple[str, Excerpt]]:
        ordered = sorted(sitting, key=lambda each: (each.passage.said.start, each.passage.id))
        return [(self._head(each, each is ordered[0]), each) for each in ordered]

    def _head(self, excerpt: Excerpt, is_first: bool) -> str:
        key = (excerpt.passage.id, is_first, excerpt.remark)
        if key not in self._heads:
            self._heads[key] = (self._citation if is_first else self._speaker)(
                excerpt.passage, excerpt.remark
            )
        return self._heads[key]

    def _citation(self, passage: Passage, remark: str | None) -> str:
        if _holder(passage) not in self._named_once:
            return f"- {cite_passage(self._view, self._privacy, passage, remark)} "
        day = dates.show(passage.said.start, passage.said.label, self._view.zone)[:10]
        who = passage.speaker or passage.role
        return f"- {self._privacy.citation(passage.conversation, who, day, *self._marks(passage), remark)} "

    def _speaker(self, passage: Passage, remark: str | None) -> str:
        who = cut(self._privacy.line(passage.speaker or passage.role or ""), _LONGEST_SPEAKER)
        return f"  {self._privacy.citation(who, *self._marks(passage), remark)} "

    def _marks(self, passage: Passage) -> tuple[str | None, str | None]:
        return weak_origin(self._view, [passage.origin]), space_label(passage.space)

    @property
    def shown(self) -> list[Excerpt]:
        """Best first."""
        return [each for each in self._excerpts if each.shown]

    def lines(self) -> list[str]:
        """Notes come best first, and then conversations in order of time."""
        places = {each: place for place, each in enumerate(self._excerpts)}

        def order(sitting: list[Excerpt]) -> tuple[int, int, int]:
            passage = sitting[0].passage
            return (0, places[sitting[0]], 0) if passage.note_id else (1, passage.said.start, passage.id)

        sections: dict[str, list[str]] = {}
        for sitting in sorted(self._sittings.values(), key=order):
            title = self._title(sitting[0].passage)
            sections.setdefault(title, [title]).extend(
                head + each.text for head, each in self._heads_of(sitting)
            )
        return [line for section in sections.values() for line in section]
