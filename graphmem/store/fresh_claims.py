"""All that has been said of the subjects that a transaction made, kept to save reading it back."""

from collections import defaultdict
from typing import TYPE_CHECKING

from graphmem.core.claims import Claim
from graphmem.core.dates import Period
from graphmem.core.names import fold
from graphmem.core.statements import Statement
from graphmem.store.claims import live_claims_of, with_values_as_entities
from graphmem.store.view import View

if TYPE_CHECKING:
    from graphmem.store.ledger import Provenance

_MOST_KEPT = 100_000


class FreshClaims:
    def __init__(self) -> None:
        self._claims: dict[tuple[str, str], dict[int, list[Claim]]] = defaultdict(lambda: defaultdict(list))
        """By space and relation, then by subject."""
        self._room = _MOST_KEPT

    def keep(
        self, claim: int, statement: Statement, subject: int, target: int | None, by: "Provenance"
    ) -> None:
        if self._room <= 0:
            self.give_up()
            return
        self._room -= 1
        said, text = by.said, statement.object
        said = said if said.end == said.start else Period(said.start, said.start, said.label)
        kept = Claim(claim, target or fold(text), text, by.origin, said, statement.timing)
        self._claims[by.space, statement.relation][subject].append(kept)

    def give_up(self) -> None:
        """For when the ledger comes to hold more about claims than is kept here, such as a lapse."""
        self._claims.clear()
        self._room = 0

    def live_claims_of(
        self, view: View, space: str, subjects: list[int], relation: str
    ) -> dict[int, list[Claim]]:
        """As the function of that name, which it asks about any subject that it cannot answer for."""
        is_merged = view.rules.merges or len(view.rules.relations.members(relation)) > 1
        kept = {} if is_merged else self._claims.get((space, relation), {})
        others = [subject for subject in subjects if subject not in kept]
        found = {subject: with_values_as_entities(kept[subject]) for subject in subjects if subject in kept}
        return found | live_claims_of(view, space, others, relation) if others else found
