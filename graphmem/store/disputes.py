"""Claims that would end, replace or correct a fact, but may not change it by themselves.

A private space may not change a shared fact, and a weak origin may not end a trusted one. The timeline
records neither as a conflict, so they are found by asking what it would give on the owner's word.
"""

from collections.abc import Iterator

from graphmem.core.claims import Claim, Spell
from graphmem.core.names import fold
from graphmem.core.results import Fact
from graphmem.core.timeline import derive
from graphmem.core.timeline.winners import stop_of
from graphmem.core.vocabulary import LINK_RELATIONS, SHARED
from graphmem.store.claims import StoredClaim, live_claims, stored_claims, with_values_as_entities
from graphmem.store.database import as_list
from graphmem.store.rules import Groups
from graphmem.store.view import View

# A note's lines say what that note holds, and are no news about another's.
_IS_NEWS = """
    c.doubt IS NULL AND c.origin != 'inferred' AND (c.note_id IS NULL OR c.model IS NOT NULL)
    AND NOT EXISTS (SELECT 1 FROM live_decision WHERE claim_id = c.id AND kind = 'dismiss')
"""
# Of the claims behind a fact, the first stands for them all.
_FROM_PRIVATE = f"""
    c.space != '{SHARED}'
    AND (c.is_end OR c.is_correction OR c.relation IN (SELECT value FROM json_each(:exclusive)))
    AND (c.subject_id IN (SELECT value FROM json_each(:merged))
        OR c.relation IN (SELECT value FROM json_each(:synonyms)) OR EXISTS (
        SELECT 1 FROM current_fact f
        WHERE f.subject_id = c.subject_id AND f.relation = c.relation AND f.space = '{SHARED}'))
    AND (c.is_end OR c.is_correction OR EXISTS (
        SELECT 1 FROM current_support s CROSS JOIN current_fact f ON f.id = s.fact_id
        WHERE s.claim_id = c.id AND s.holds AND s.starts IS NOT NULL AND coalesce(f.valid_to > :now, 1)))
"""
_WEAK_END = "c.is_end AND c.origin NOT IN (SELECT value FROM json_each(:trusted))"
_CLAIMS = f"SELECT c.id FROM standing_claim c WHERE {{}} AND {_IS_NEWS}"

CANDIDATES = " UNION ALL ".join(map(_CLAIMS.format, (_FROM_PRIVATE, _WEAK_END)))
"""The ids of the claims that may dispute a fact. It takes the `parameters` below."""
_IF_CANDIDATE = _CLAIMS.format(f"c.id = :only AND ({_FROM_PRIVATE} OR {_WEAK_END})")
# Nearly every timeline has none, which is found out before the parameters are worked out.
_MAY_HAVE_ANY = """
    SELECT c.id, c.object_id, c.object_text, c.is_end OR c.is_correction FROM visible_claim c
    WHERE c.subject_id IN (SELECT value FROM json_each(:subjects))
    AND c.relation IN (SELECT value FROM json_each(:relations))
    AND (c.is_end OR +c.space != :in_space AND (c.is_correction OR :is_exclusive))
"""


def parameters(view: View) -> dict[str, object]:
    rules = view.rules
    return {
        "exclusive": as_list(rules.exclusive_relations()),
        "merged": as_list(entity for _, *pair in rules.merges for entity in pair),
        "synonyms": as_list(rules.relations.differences(Groups())),
        "trusted": as_list(rules.trusted),
        "now": view.now,
    }


def disputes(view: View, only: int | None = None) -> Iterator[tuple[int, int]]:
    """Each claim that would retire a fact if the owner said it, and a claim behind that fact."""
    rows = view.query(_IF_CANDIDATE if only else CANDIDATES, only=only, **parameters(view))
    candidates = {claim for (claim,) in rows}
    for claim in stored_claims(view, candidates) if candidates else ():
        if retired := _ended_in_vain(view, claim) or _retired_in_shared(view, claim):
            yield claim.id, retired.claims[0]


def disputes_of(view: View, fact: Fact) -> list[int]:
    """The claims among `disputes` that are against one fact."""
    if fact.relation in LINK_RELATIONS:
        return []
    merged = view.names.merged
    rows = view.query(
        _MAY_HAVE_ANY,
        subjects=as_list(merged.members(fact.subject_id)),
        relations=as_list(view.rules.relations.members(fact.relation)),
        in_space=fact.space,
        is_exclusive=view.rules.kind(fact.relation, SHARED) == "one",
    ).fetchall()
    objects = merged.members(fact.object_id) if fact.object_id else []
    holders = {each.claim for each in fact.sources}
    return [
        claim
        for claim, target, text, is_denial in rows
        if bool(is_denial) == (target in objects or fold(text) == fold(fact.object))
        and any(winner in holders for _, winner in disputes(view, claim))
    ]


def _retired_in_shared(view: View, said: StoredClaim) -> Spell | None:
    if said.space == SHARED:
        return None
    return _retired_by(view, said, SHARED, live_claims(view, SHARED, said.subject_id, said.relation))


def _ended_in_vain(view: View, said: StoredClaim) -> Spell | None:
    """The fact of its own space that an end left standing, unless it is over or has been said again since."""
    if not said.timing.ended:
        return None
    claims = live_claims(view, said.space, said.subject_id, said.relation)
    spell = _retired_by(view, said, said.space, claims)
    if not spell or stop_of(spell) <= view.now:
        return None
    trusted = [each for each in claims if each.id in spell.claims and each.origin in view.rules.trusted]
    return spell if trusted and all(each.said.start <= said.said.start for each in trusted) else None


def _retired_by(view: View, said: StoredClaim, space: str, claims: list[Claim]) -> Spell | None:
    rules = view.rules
    target = rules.entities(space).root(said.object_id) if said.object_id else fold(said.object_text)
    claim = Claim(said.id, target, said.object_text, "manual", said.said, said.timing)
    *claims, claim = with_values_as_entities(
        [*claims, claim._replace(is_correction=said.is_correction, passage=said.passage_id or 0)]
    )
    kind = rules.kind(said.relation, space)
    others = [each for each in claims if each.id != said.id]
    before, after = (derive(each, kind, rules.trusted).spells for each in (claims, [*others, claim]))
    return next((old for old in reversed(before) if not any(_covers(new, old) for new in after)), None)


def _covers(new: Spell, old: Spell) -> bool:
    return new.object == old.object and new.start.at <= old.start.at and stop_of(new) >= stop_of(old)
