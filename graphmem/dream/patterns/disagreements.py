"""Where chat and vault disagree, and where a weak origin says that a trusted fact is over."""

from collections.abc import Iterator

from graphmem.core.dates import Instant, moment
from graphmem.core.findings import Finding, Thing
from graphmem.core.names import fold
from graphmem.core.results import ClaimRecord, Fact
from graphmem.dream import queries
from graphmem.dream.patterns.activity import Activity
from graphmem.dream.patterns.corpus import Corpus
from graphmem.dream.patterns.words import LIFELONG_RELATIONS
from graphmem.dream.phrases import claim_ids, relation_of, retiring, statement, subject_of, teller
from graphmem.store.claims import claim_records
from graphmem.store.facts import find_facts, of_timeline
from graphmem.store.view import View
from graphmem.text.date_words import ANY_YEAR


def out_of_date(corpus: Corpus, activity: Activity) -> Iterator[Finding]:
    view, at = corpus.view, corpus.at
    overtaken = queries.overtaken_lines(view, at)
    claims = claim_records(view, (claim for each in overtaken for claim in (each.claim, each.by)))
    names = view.names.namings(entity for each in overtaken for entity in (each.note, each.subject))
    root = view.names.merged.root
    for each in {each.claim: each for each in overtaken}.values():
        line, news, note = claims[each.claim], claims[each.by], names[each.note]
        if ANY_YEAR.search(note.title) and not (root(each.note) == root(each.subject) and not line.model):
            continue  # a diary says what was so on its day
        if _is_true(view, each.subject, line, at):
            continue
        place = Thing(note.title, note.id, note.path)
        said = f"that this {news.when}" if each.by_an_end else Thing(news.object)
        yield Finding(
            "out of date",
            (each.claim, each.by),
            (
                *(place, " still says ", *_says(line)),
                *(", but ", teller(news), " says ", said, f" (said {news.said[:10]})."),
            ),
            (place,),
            0.9,
            (each.claim, each.by),
        )


def unsure_successions(corpus: Corpus, activity: Activity) -> Iterator[Finding]:
    """A note's line won over a chat by seeming later, where that does not make it right."""
    view, at = corpus.view, corpus.at
    overridden = queries.overridden_by_notes(view, at)
    claims = claim_records(view, (claim for each in overridden for claim in (each.claim, each.by)))
    names = view.names.namings(each.note for each in overridden)
    for each in {each.by: each for each in sorted(overridden)}.values():
        said, line, note = claims[each.claim], claims[each.by], names[each.note]
        is_true = _is_true(view, each.subject, line, at)
        if is_true and (each.is_dated_by_its_file or line.relation in LIFELONG_RELATIONS):
            place = Thing(note.title, note.id, note.path)
            yield Finding(
                "disagreement",
                (each.claim, each.by),
                (
                    *(place, " says ", *_says(line)),
                    *(", but ", teller(said), " said ", Thing(said.object), f" on {said.said[:10]}."),
                    " The note counts, as it was saved later.",
                ),
                (place,),
                0.75,
                (each.by, each.claim),
            )


def _true(view: View, subject: int, relation: str, at: Instant) -> list[Fact]:
    return find_facts(view, of_timeline(view, subject, relation, moment(at)))


def _is_true(view: View, subject: int, line: ClaimRecord, at: Instant) -> bool:
    return any(fold(fact.object) == fold(line.object) for fact in _true(view, subject, line.relation, at))


def _says(line: ClaimRecord) -> tuple[str | Thing, ...]:
    return Thing(line.subject), " ", relation_of(line), " ", Thing(line.object)


def unheeded_ends(corpus: Corpus, activity: Activity) -> Iterator[Finding]:
    """Such an end loses to no other claim, so it is in no conflict."""
    view, at = corpus.view, corpus.at
    ends = queries.weak_ends(view, at)
    claims = claim_records(view, (claim for claim, _, _ in ends))
    for claim, subject, relation in ends:
        end = claims[claim]
        for fact in _true(view, subject, relation, at):
            is_older = all(source.said_at <= end.said_at for source in fact.sources)
            if fold(fact.object) == fold(end.object) and is_older:
                yield Finding(
                    "weak claim",
                    (claim,),
                    (
                        *(f"A claim of origin {end.origin} says that ", *statement(fact), f" {end.when}"),
                        f", but that is too weak to end what the {fact.sources[-1].origin} origin says.",
                    ),
                    (subject_of(fact),),
                    0.7,
                    (claim, *claim_ids(fact)),
                    command=retiring(fact, "--at", end.when.split(maxsplit=1)[1]),
                )
