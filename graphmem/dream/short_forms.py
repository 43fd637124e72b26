"""A name without its title or legal form, with an initial, or with a familiar first name."""

from collections.abc import Sequence

_TITLES = "the dr prof professor mr mrs ms sir пан пані доктор тов ооо ао компанія компания"
_LEGAL_FORMS = "inc ltd llc corp corporation co company gmbh plc ag sa lda"
_FAMILIAR = """
    robert:bob,bobby,rob william:bill,will,billy richard:dick,rick,rich james:jim,jimmy john:jack,johnny
    michael:mike thomas:tom,tommy joseph:joe anthony:tony edward:ed,ted,eddie charles:charlie,chuck
    david:dave daniel:dan,danny matthew:matt andrew:andy,drew christopher:chris nicholas:nick steven:steve
    benjamin:ben samuel:sam alexander:alex,sasha elizabeth:liz,beth,lizzie katherine:kate,katie,kathy
    margaret:maggie,peggy jennifer:jen,jenny rebecca:becky susan:sue victoria:vicky,vika peter:pete
    олександр:саша,сашко александр:саша олена:лена елена:лена вікторія:віка виктория:вика катерина:катя
    екатерина:катя дмитро:діма дмитрий:дима михайло:міша михаил:миша марія:маша мария:маша наталія:наташа
    наталья:наташа володимир:вова,володя владимир:вова,володя анастасія:настя анастасия:настя ольга:оля
    євген:женя евгений:женя іван:ваня иван:ваня тетяна:таня татьяна:таня ірина:іра ирина:ира юлія:юля
"""
_BEFORE, _AFTER = frozenset(_TITLES.split()), frozenset(_LEGAL_FORMS.split())
_SHORT_FOR = {
    frozenset((full, short))
    for full, _, shorts in (entry.partition(":") for entry in _FAMILIAR.split())
    for short in shorts.split(",")
}


def _bare(words: Sequence[str]) -> Sequence[str]:
    words = words[1:] if len(words) > 1 and words[0] in _BEFORE else words
    return words[:-1] if len(words) > 1 and words[-1] in _AFTER else words


def bare_key(words: Sequence[str]) -> str:
    """The same for all the forms of a name. Of a person's, it keeps only the surname."""
    bare = _bare(words)
    return bare[1] if len(bare) == 2 else " ".join(bare)


def is_short_form(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    ours, theirs = _bare(ours), _bare(theirs)
    if len(ours) != 2 or ours[1:] != theirs[1:] or ours == theirs:
        return ours == theirs
    shorter, longer = sorted((ours[0], theirs[0]), key=len)
    is_initial = len(shorter) == 1 and shorter.isalpha() and longer.startswith(shorter)
    return is_initial or frozenset((shorter, longer)) in _SHORT_FOR
