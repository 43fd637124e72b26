"""Work that goes on in a project marked done."""

from collections.abc import Iterator

from graphmem.core.findings import Finding, Thing
from graphmem.core.vocabulary import OPEN_TASK
from graphmem.dream.patterns.activity import MONTH, MOST_CITED, Activity, Mention, cited
from graphmem.dream.patterns.corpus import Corpus, Day, Key, written
from graphmem.dream.patterns.states import began, standing_state, state_is
from graphmem.dream.patterns.words import CLOSED_STATES, WORK
from graphmem.store.sayings import prose_of, quotes_of

_LOOSE_ENDS_DAYS = 7
_WORK_DAYS = 2


def work_after_the_end(corpus: Corpus, activity: Activity) -> Iterator[Finding]:
    for topic, own in activity.mentions.items():
        lately = activity.days[-1] - 3 * MONTH
        if isinstance(topic, str) or len(own) < _WORK_DAYS or max(own) <= lately:
            continue
        state = standing_state(corpus, topic)
        if state is None or not state_is(state, CLOSED_STATES):
            continue
        closed = corpus.day(state.start.at)
        work = _work(corpus, topic, own, max(closed + _LOOSE_ENDS_DAYS, lately))
        if len(work) >= _WORK_DAYS:
            project = corpus.thing(topic)
            sentence = (
                *(project, " was marked ", Thing(state.name), f" {began(corpus, state)}, but you wrote of "),
                f"work on it on {len(work)} days from {written(min(work))} to {written(max(work))}.",
            )
            claims, passages = cited([work[day] for day in sorted(work, reverse=True)][: MOST_CITED - 1])
            claims = (corpus.last_word(state).id, *claims)
            yield Finding(
                "contradiction", (topic, "work", closed), sentence, (project,), 0.7, claims, passages
            )


def _work(corpus: Corpus, project: int, mentions: dict[Day, Mention], since: Day) -> dict[Day, Mention]:
    """The later mentions whose line tells of work, and new tasks in the project's own note."""
    later = {day: each for day, each in mentions.items() if day > since}
    quotes = quotes_of(corpus.view, filter(None, (each.claim for each in later.values())))
    texts = prose_of(corpus.view, filter(None, (each.passage for each in later.values())))
    name = corpus.thing(project).name.lower()

    def lines(mention: Mention) -> str:
        if mention.claim:
            return quotes[mention.claim]
        text = texts.get(mention.passage or 0, "")
        return "\n".join(line for line in text.lower().splitlines() if name in line)

    work = {day: each for day, each in later.items() if WORK.search(lines(each))}
    for task in corpus.stated.get(Key(project, OPEN_TASK), ()):
        if task.origin in corpus.trusted and (day := corpus.day(task.said_at)) in later:
            work[day] = Mention(task.id, None, task.lapsed)
    return work
