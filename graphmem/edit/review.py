"""Taking a run back, and settling what waits for a decision."""

from dataclasses import replace

from graphmem.core.checks import checked_origin
from graphmem.core.dates import moment
from graphmem.core.errors import InputError, NotFoundError
from graphmem.core.names import fold
from graphmem.core.results import Conflict
from graphmem.core.statements import Provenance, Statement, Timing
from graphmem.core.timeline import derive
from graphmem.core.vocabulary import ACCEPTED, RANK
from graphmem.edit.identity import merge_entities, settle_synonyms
from graphmem.edit.settled_claims import take_back
from graphmem.store import conflicts
from graphmem.store.claims import StoredClaim, live_claims, stored_claims
from graphmem.store.ledger import Ledger
from graphmem.store.runs import list_runs, runs_built_on, spaces_written, why_not_undone
from graphmem.store.store import Run
from graphmem.store.view import View

_CLAIMS_OF_RUN = """
    SELECT c.origin, r.command != 'add' OR c.place = 'remember'
    FROM visible_run r CROSS JOIN visible_claim c ON c.id IN (
        SELECT id FROM visible_claim WHERE run_id = :run
        UNION SELECT claim_id FROM visible_decision WHERE run_id = :run)
    WHERE r.id = :run AND r.space = :in_space AND r.command IN ('add', 'retire', 'correct')
"""


def _is_an_agents(view: View, target: int, space: str, highest: str) -> bool:
    """Whether the tools could have written all of a run, in that space and with no higher origin."""
    rows = view.query(_CLAIMS_OF_RUN, run=target, in_space=space).fetchall()
    return bool(rows) and all(
        by_a_tool and RANK[origin] <= min(RANK[highest], RANK["user"]) for origin, by_a_tool in rows
    )


def undo(run: Run, target: int, origin: str | None = None) -> None:
    """With an origin it is an agent's, which may take back only what its tools wrote."""
    highest = origin and checked_origin(origin)
    with run.write(create=False) as ledger:
        view = ledger.view.within(run.store.space)
        if highest and not (0 < target < ledger.run and _is_an_agents(view, target, run.space, highest)):
            raise NotFoundError(f"run {target} is no remember, retire or correct of yours")
        found = list_runs(view, only=target) if 0 < target < ledger.run else []
        if not found:
            raise NotFoundError(f"there is no run {target}; `graphmem runs` lists them")
        if why := why_not_undone(found[0], run.store.space):
            raise InputError(why)
        if not all(map(view.scope.sees, spaces_written(view, target))):
            raise InputError(f"run {target} reaches beyond this space; undo it with no --space")
        run.result.built_on_by = runs_built_on(view, target)
        ledger.undo(target, found[0].space)


def settle(run: Run, conflict_id: str, accept: bool, summary: str | None = None) -> None:
    """Accepting merges a proposed pair, or lets the waiting claim count. Dismissing keeps what stood."""
    with run.write(create=False) as ledger, ledger.unfiltered():
        view = ledger.view.within(run.store.space)
        wanted = conflict_id.strip().lower()
        waiting = conflicts.waiting(view)
        found = next((item for item in waiting if wanted in (item.id, item.id.lstrip("c"))), None)
        if found is None:
            raise NotFoundError(f"no conflict {conflict_id} is waiting; `graphmem conflicts` lists them")
        if summary not in (None, found.summary):
            raise NotFoundError(f"{found.id} has changed since it was shown, and is now: {found.summary}")
        if found.reason == "same relation?":
            settle_synonyms(run, ledger, found.entities[0], found.entities[1], are_same=accept)
            return
        if found.claim is None:
            pair = conflicts.proposed_merges(view)[int(found.id[1:])]
            names = view.names.namings(pair)
            if accept:
                merge_entities(run, ledger, names[pair[0]], names[pair[1]])
            else:
                ledger.decide_pair("distinct", *pair, run.space)
            return
        if run.store.space not in (None, found.claim.space):
            raise InputError(
                f'{found.id} is in the space "{found.claim.space}", which "{run.space}" cannot change'
            )
        space = (found.winner or found.claim).space
        if accept and run.store.space not in (None, space):
            raise InputError(f"accepting {found.id} would change a shared fact; do it with no --space")
        claims = stored_claims(view, conflicts.said_together(view, found.claim.id))
        for claim in claims:
            ledger.decide_claim("dismiss", claim.id)
        by = Provenance(space, "manual", moment(view.now), place=ACCEPTED)
        if accept and (claims[1:] or found.reason in ("disputed", "unconfirmed")):
            # A correction voids what was said before it, so the value in its place is said no earlier.
            has_correction = any(claim.is_correction for claim in claims)
            for claim in claims:
                _confirm(ledger, claim, by if has_correction else by._replace(said=claim.said))
        elif accept and found.winner:
            ledger.decide_claim("dismiss", found.winner.id)
            _say_again(ledger, claims[0], by)
        is_across = space != found.claim.space
        if accept and is_across:  # the shared fact takes their place, so that the owner has one to govern
            for claim in _values([*claims, *_said_by_other_spaces(view, found, waiting)], like=claims):
                take_back(ledger, claim, ACCEPTED, with_repeats=True)
        elif not accept and found.winner and (is_across or claims[1:]):
            for claim in _values(claims, like=claims):
                take_back(ledger, claim, "conflicts dismiss", is_across and claim.id == found.claim.id)


def _said_by_other_spaces(view: View, found: Conflict, waiting: list[Conflict]) -> list[StoredClaim]:
    """The claims of the other disputes that private spaces have with the same shared claim."""
    return [
        claim
        for other in waiting
        if other.claim and other.winner and other.id != found.id
        if other.winner == found.winner and other.claim.space != other.winner.space
        for claim in stored_claims(view, conflicts.said_together(view, other.claim.id))
    ]


def _values(claims: list[StoredClaim], like: list[StoredClaim]) -> list[StoredClaim]:
    """Those of the claims that hold, and with the value and the dates of one of `like`."""

    def value(claim: StoredClaim) -> tuple[object, ...] | None:
        holds = not (claim.is_correction or claim.timing.ended)
        return (fold(claim.object_text), claim.timing.written) if holds else None

    wanted = set(map(value, like)) - {None}
    return [claim for claim in claims if value(claim) in wanted]


def _confirm(ledger: Ledger, claim: StoredClaim, by: Provenance) -> None:
    """The same claim on the owner's word. Only its edge leaves a private space, not the words around it."""
    statement = replace(claim.statement, doubt=None)
    if by.space != claim.space:
        statement = replace(statement, quote=None, details=None)
        if claim.object_id:
            ledger.make_known(claim.object_id, claim.object_text, by.space)
    added = ledger.claim(statement, by, claim.subject_id, claim.object_id)
    if statement.details:
        ledger.repeat_details(added, [claim.id])
    else:
        ledger.rest_on(added, [claim.id], (), "basis")


def _say_again(ledger: Ledger, claim: StoredClaim, by: Provenance) -> None:
    timing = Timing(claim.timing.start or claim.said, claim.timing.to, still=claim.timing.to is None)
    statement = Statement(
        claim.subject_text, claim.relation, claim.object_text, claim.object_id is None, timing, claim.quote
    )
    added = ledger.claim(statement, by, claim.subject_id, claim.object_id)
    ledger.rest_on(added, [claim.id], (), "basis")
    rules = ledger.view.rules
    claims = live_claims(ledger.view, claim.space, claim.subject_id, claim.relation)
    lost = derive(claims, rules.kind(claim.relation, claim.space), rules.trusted).conflicts
    if any(conflict.claim == added for conflict in lost):
        raise InputError(
            f"even on your word, {claim.object_text} gives way to a claim that begins later; "
            "retract or retire that fact, or dismiss the conflict"
        )
