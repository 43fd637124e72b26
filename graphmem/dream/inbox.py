"""The findings that wait for a look.

A dream stores only a fingerprint of what it tells, so they are found again here. One that has been put right,
or whose words have been erased, is thereby gone.
"""

import re
from collections import defaultdict

from graphmem.core.errors import NotFoundError
from graphmem.core.names import digest
from graphmem.core.reviewing import OpenFinding
from graphmem.dream import queries
from graphmem.dream.insights import Noticed, with_evidence, without_retracted
from graphmem.dream.patterns.registry import read_across
from graphmem.dream.report.lines import shown_in_full
from graphmem.store.facts import facts_by_id
from graphmem.store.store import Run
from graphmem.store.view import View
from graphmem.text.shell import command_line

_ID = re.compile("f([0-9a-f]{16})")
_MOST_FACTS = 4
_A_DISPUTE = "weak claim"
"""It waits among the conflicts, where it can be settled."""


def open_findings(view: View) -> list[OpenFinding]:
    """The latest dream's first. Of each dream, those that its report has room for."""
    told = queries.told(view)
    if not told:
        return []
    observations, insights = read_across(view)
    by_dream: dict[int, list[Noticed]] = defaultdict(list)
    for each in without_retracted(view, with_evidence(view, [*observations, *insights])):
        if each.digest in told and each.finding.kind != _A_DISPUTE:
            by_dream[told[each.digest]].append(each)
    stored = {each.digest: each.fact for each in queries.inferences(view)}
    return [
        _as_open(view, each, run, stored.get(each.digest))
        for run in sorted(by_dream, reverse=True)
        for each in shown_in_full(by_dream[run])
        if _dismissal(each.digest) not in told
    ]


def _as_open(view: View, noticed: Noticed, run: int, inferred: int | None) -> OpenFinding:
    found = noticed.finding
    ids = [*queries.facts_held_by(view, found.claims)[:_MOST_FACTS], *([inferred] if inferred else [])]
    return OpenFinding(
        f"f{noticed.digest.to_bytes(8, signed=True).hex()}",
        found.kind,
        found.worded(),
        [thing.path or thing.name for thing in found.about if thing.entity],
        noticed.evidence,
        run,
        facts_by_id(view, ids),
        command_line(["graphmem", *found.command]) if found.command else None,
    )


def dismiss(run: Run, finding: str) -> None:
    given = _ID.fullmatch(finding.strip().lower())
    wanted = int.from_bytes(bytes.fromhex(given[1]), signed=True) if given else None
    with run.write(create=False) as ledger:
        told = queries.told(ledger.view.within(run.store.space))
        if wanted is None or wanted not in told or _dismissal(wanted) in told:
            raise NotFoundError(f"no finding {finding} is waiting; `graphmem findings` lists them")
        queries.tell(ledger, run.store.space, [_dismissal(wanted)])


def _dismissal(finding: int) -> int:
    return digest("dismissed", finding)
