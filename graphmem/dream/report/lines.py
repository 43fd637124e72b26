"""The page that a dream leaves: the day, what needs a decision, and what it noticed."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import tzinfo

from graphmem.core.dates import Instant, show, to_instant
from graphmem.core.dreaming import Citation, DreamResult
from graphmem.core.findings import Thing
from graphmem.core.names import note_title
from graphmem.core.results import ClaimRecord, Conflict
from graphmem.core.wording import counted, usd
from graphmem.dream.insights import Noticed
from graphmem.dream.phrases import relation_of
from graphmem.dream.report.markup import Code, Line, Part
from graphmem.dream.report.opening import Opening
from graphmem.dream.tidy.lookalikes import likeness
from graphmem.recall.brief.day import Day
from graphmem.recall.fitting import around
from graphmem.text.prose import without_markup
from graphmem.text.shell import command_line

OBSERVATIONS = {
    "out of date": "Lines that are out of date",
    "disagreement": "Chat and vault disagree",
    "weak claim": "Weak claims against trusted facts",
    "drift": "Drift from your principles",
    "overdue": "Overdue",
    "come due": "Plans and predictions whose time has come",
    "loose end": "Loose ends",
    "odd property": "Properties that look wrong",
    "broken markup": "Markup that does not work",
    "unconfirmed": "Long unconfirmed",
}
_INSIGHTS = {
    "contradiction": "Contradictions",
    "written before": "You have written on this before",
    "written twice": "Written twice",
    "broken link": "Broken links",
    "unwritten note": "Notes waiting to be written",
    "theme": "Recurring themes",
    "hidden link": "Hidden links",
    "silence": "Gone quiet",
    "rising": "Rising",
    "fading": "Fading",
    "change of state": "Changes of state",
}
_SHOWN_OF_A_KIND = 3
_NAMED_OF_A_KIND = 12
_MOST_MERGES = 20
_MOST_DECISIONS = 12
_MOST_CITED = 2
_LONGEST_QUOTE = 140


def shown_in_full(noticed: Sequence[Noticed]) -> list[Noticed]:
    """The best few of each kind, of those that are to be told."""
    kinds = OBSERVATIONS | _insight_titles(noticed)
    return [each for kind in kinds for each in _of_kind(noticed, kind)[:_SHOWN_OF_A_KIND]]


def _insight_titles(noticed: Sequence[Noticed]) -> dict[str, str]:
    """A kind that has no title above comes last, under its own name."""
    others = {each.finding.kind for each in noticed} - OBSERVATIONS.keys() - _INSIGHTS.keys()
    return _INSIGHTS | {kind: kind.capitalize() for kind in sorted(others)}


def _of_kind(noticed: Sequence[Noticed], kind: str) -> list[Noticed]:
    """The best first, but each thing gets one turn before any gets a second."""
    turns: Counter[Thing] = Counter()

    def turn(each: Noticed) -> int:
        turns[each.finding.about[0]] += 1
        return turns[each.finding.about[0]]

    return sorted((each for each in noticed if each.finding.kind == kind), key=turn)


@dataclass(slots=True)
class Report:
    result: DreamResult
    day: str
    zone: tzinfo
    program: Sequence[str]
    """`graphmem`, with the options that reach this store."""
    trusted: Sequence[str]
    the_day: Day
    asked_before: Collection[str]
    """The questions about names that were waiting at an earlier dream."""
    telling: Sequence[Noticed]
    tells_all: bool
    held_back: int
    """Findings that an earlier dream has told."""
    counts_before: tuple[Instant, dict[str, int]] | None
    is_note: Callable[[str], bool]

    def lines(self) -> Iterator[Line]:
        yield Line("title", (f"Dream of {self.day}",))
        if self.result.run is None:
            yield Line("paragraph", ("A dry run: nothing was changed, and no model was asked.",))
        news = [
            *_section("What failed", self._failures()),
            *_section(self.the_day.title, Opening(self.the_day, self._place).lines()),
            *_section("Needs a decision", self._decisions()),
            *_section("Worth a look", self._findings(OBSERVATIONS)),
            *_section("Across your notes", self._findings(_insight_titles(self.telling))),
            *_section("Tidied", self._merges()),
        ]
        yield from news or [Line("paragraph", ("Nothing new to tell.",))]
        yield from _section("This run", self._account())

    def _command(self, *arguments: object) -> Code:
        return Code(command_line([*self.program, *arguments]))

    def _failures(self) -> Iterator[Line]:
        for failure in self.result.failed:
            yield Line("item", (Thing(failure.where), ": ", Thing(failure.why)))

    def _merges(self) -> Iterator[Line]:
        merges = self.result.merges
        for merge in merges[:_MOST_MERGES]:
            what = "Merged the relation " if merge.is_relation else "Merged "
            yield Line(
                "item",
                (
                    what,
                    Thing(merge.name),
                    " into ",
                    Thing(merge.into, path=merge.into_path),
                    f": {merge.why}",
                ),
            )
        if len(merges) > _MOST_MERGES:
            yield Line("item", (f"and {counted(len(merges) - _MOST_MERGES, 'more merge')}",))

    def _decisions(self) -> Iterator[Line]:
        """The latest first, and disagreements ahead of names, which are asked about only once."""
        waiting = sorted(self.result.decisions, key=lambda each: -int(each.id[1:]))
        names = [
            each
            for each in waiting
            if not each.claim and (self.tells_all or each.id not in self.asked_before)
        ]
        asked = [each for each in waiting if each.claim] + (
            names if self.tells_all else names[:_SHOWN_OF_A_KIND]
        )
        asked = asked[:_MOST_DECISIONS]
        for conflict in asked:
            yield Line("item", tuple(self._question(conflict)))
            if self.result.run is not None:  # a dry run's ids are not kept
                yes, no = (self._command("conflicts", verb, conflict.id) for verb in ("accept", "dismiss"))
                words = ("Take the first: ", " Keep the second: ") if conflict.winner else ("Yes: ", " No: ")
                yield Line("subitem", (words[0], yes, " ·" + words[1], no))
        if asked and (more := len(waiting) - len(asked)):
            yield Line("item", (f"and {more:,} more: ", self._command("conflicts")))

    def _question(self, conflict: Conflict) -> Iterator[Part]:
        lost, winner = conflict.claim, conflict.winner
        if lost and not winner:
            yield from (Thing(lost.subject), " ", relation_of(lost), " ", *self._side(lost))
            yield from (" is unconfirmed: ", Thing(lost.doubt or ""), ".")
            return
        if not (lost and winner):
            first, second = map(self._place, conflict.entities)
            is_relation = conflict.reason == "same relation?"
            yield from ("Is the relation " if is_relation else "Is ", first, " the same as ", second, "?")
            if alike := not is_relation and likeness(first.name, second.name):
                yield f" ({alike.why})"
            return
        origins = {lost.origin, winner.origin}
        if lost.origin not in self.trusted and winner.origin in self.trusted:
            yield "A weak claim contradicts a trusted one. "
        elif origins == {"vault", "user"}:
            yield "Chat and vault disagree. "
        yield from (Thing(lost.subject), " ", relation_of(lost), " ", *self._side(lost))
        yield from (
            " is disputed by " if conflict.reason == "disputed" else " lost to ",
            *self._side(winner),
            ".",
        )

    def _side(self, claim: ClaimRecord) -> tuple[Part, ...]:
        origin = "" if claim.origin == "vault" else f"{claim.origin}, "
        dates = f" {claim.when}" * bool(claim.when)
        return (Thing(claim.object), f"{dates} ({origin}", self._place(claim.source), f", {claim.said[:10]})")

    def _place(self, source: str) -> Thing:
        return Thing(note_title(source), path=source) if self.is_note(source) else Thing(source)

    def _findings(self, titles: dict[str, str]) -> Iterator[Line]:
        for kind, title in titles.items():
            found = _of_kind(self.telling, kind)
            if found:
                yield Line("subheading", (title,))
            in_full = len(found) if self.tells_all else _SHOWN_OF_A_KIND
            for each in found[:in_full]:
                yield from self._finding(each)
            others = found[in_full:]
            if kind in OBSERVATIONS and kind != "unconfirmed":  # a name alone does not say what to do
                yield from (Line("item", each.finding.sentence) for each in others[:_NAMED_OF_A_KIND])
                others = others[_NAMED_OF_A_KIND:]
            if others:
                yield Line("item", tuple(_also(others)))

    def _finding(self, noticed: Noticed) -> Iterator[Line]:
        finding = noticed.finding
        fact = (f" (fact {noticed.fact})",) if noticed.fact and self.result.run else ()
        yield Line("item", (*(noticed.wording or finding.sentence), *fact))
        if noticed.wording:
            yield Line("subitem", finding.sentence)
        topic = " ".join(thing.name for thing in finding.about)
        first_of_each = {cited.source: cited for cited in reversed(noticed.evidence)}
        for cited in list(reversed(first_of_each.values()))[:_MOST_CITED]:
            yield Line("subitem", tuple(self._citation(cited, topic, finding.kind == "out of date")))
        if finding.command:
            lead = "If it is over: " if finding.command[0] == "retire" else "To settle it: "
            yield Line("subitem", (lead, self._command(*finding.command)))

    def _citation(self, cited: Citation, topic: str, with_line: bool) -> Iterator[Part]:
        yield self._place(cited.source)
        if with_line and cited.line:
            yield f", line {cited.line}"
        elif (day := show(to_instant(cited.said_at), None, self.zone)[:10]) not in cited.source:
            yield f", {day}"
        if cited.quote:
            yield from (": “", Thing(around(without_markup(cited.quote), topic, _LONGEST_QUOTE)), "”")

    def _account(self) -> Iterator[Line]:
        result = self.result
        yield Line("item", (self._state(),))
        if result.decisions and not any(self._decisions()):
            waiting = counted(
                len(result.decisions), "question about names waits", "questions about names wait"
            )
            yield Line("item", (f"{waiting}: ", self._command("conflicts")))
        if result.summaries:
            yield Line("item", (f"Rebuilt {counted(result.summaries, 'summary', 'summaries')}.",))
        if not self.tells_all and (self.held_back or len(shown_in_full(self.telling)) < len(self.telling)):
            earlier = (
                f"All {counted(self.held_back + len(self.telling), 'finding')} in full, earlier ones too: "
            )
            yield Line("item", (earlier, self._command("dream", "--dry-run", "--all")))
        yield from (Line("item", (Thing(left),)) for left in result.left)
        cost = "unknown" if result.cost is None else usd(result.cost)
        yield Line("item", (f"Cost: {cost}, in {counted(result.requests, 'request')} to a model.",))
        if result.run is not None:
            if any(each.fact for each in shown_in_full(self.telling)):
                yield Line("item", ("To reject an insight for good: ", self._command("retract", "FACT")))
            resumed = "It went on with one that had been cut off. " * result.resumed
            yield Line("item", (f"{resumed}To take this dream back: ", self._command("undo", result.run)))

    def _state(self) -> str:
        since, before = self.counts_before or (0, {})
        counts = asdict(self.result.snapshot) if self.result.snapshot else {}
        nouns = {"notes": "note", "stated_facts": "stated fact", "links": "link", "open_tasks": "open task"}
        moved = {name: counts[name] - before.get(name, counts[name]) for name in nouns}
        shown = (
            counted(counts[name], noun) + f" ({moved[name]:+,})" * bool(moved[name])
            for name, noun in nouns.items()
        )
        compared = f", against {show(since, None, self.zone)[:10]}" * any(moved.values())
        return f"The graph has {', '.join(shown)}{compared}."


def _section(title: str, lines: Iterator[Line]) -> Iterator[Line]:
    if body := list(lines):
        yield Line("heading", (title,))
        yield from body


def _also(others: Sequence[Noticed]) -> Iterator[Part]:
    subjects = list(
        dict.fromkeys(each.finding.about[: 1 + (each.finding.kind == "hidden link")] for each in others)
    )
    for place, about in enumerate(subjects[:_NAMED_OF_A_KIND]):
        yield "; " if place else f"{len(others):,} more: "
        yield about[0]
        yield from (" and ", about[1]) if about[1:] else ()
    yield "; …" * (len(subjects) > _NAMED_OF_A_KIND)
