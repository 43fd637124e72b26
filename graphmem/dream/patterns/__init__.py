"""Reading across notes: what the graph shows over time, and no single note says. See docs/insights.md."""

from graphmem.core.dates import Instant
from graphmem.core.findings import Finding
from graphmem.dream.patterns.activity import Activity
from graphmem.dream.patterns.contradictions import contradictions
from graphmem.dream.patterns.corpus import Corpus
from graphmem.dream.patterns.hidden_links import hidden_links
from graphmem.dream.patterns.rhythms import rhythms
from graphmem.dream.patterns.states import changes_of_state
from graphmem.store.view import View


def read_across(view: View, at: Instant | None = None) -> list[Finding]:
    """Every finding in what had been said by `at`, or by now, the best first."""
    corpus = Corpus(view, view.now if at is None else at)
    activity = Activity(corpus)
    found = [
        *contradictions(corpus, activity),
        *rhythms(corpus, activity),
        *changes_of_state(corpus),
        *hidden_links(corpus, activity),
    ]
    return sorted(found, key=lambda finding: (-finding.score, finding.kind, repr(finding.key)))
