"""The prose in Markdown: whether a section has any for a model, and a quote as people should read it."""

import re

from graphmem.core.patterns import lazy
from graphmem.text.links import Link, find_links, replace_links
from graphmem.text.markdown import COMMENTS

_FENCE = lazy(r"[\s>]*+(```|~~~|\$\$)")
_HEADING = lazy(r" {0,3}#{1,6}(?:\s|$)")
_FIELD = lazy(r"[^:.!?]{1,60}::")
_MARKUP = lazy(
    r"\[[^\[\]]?\]|\[![\w-]++\]|<[^<>]*+>|`[^`]*+`|\{\{[^{}]*+\}\}"
    r"|https?://\S++|[#^][\w/-]++"
)
_WORD = lazy(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+")

_LITERAL = lazy(r"(?<!`)(`++)([^`\n]++)\1(?!`)|\\([!-/:-@\[-`{-~])|(https?://[^\s<>()\[\]*=]++)")
_LINE_MARKS = lazy(
    r"^[ \t]*+(?:(?:```|~~~).*|[-*_]{3,}+[ \t]*$|\|[-:| ]++$"
    r"|(?:>[ \t]*+|\[![\w-]++\][+-]?|#{1,6} |(?:[-*+]|\d{1,3}[.)])(?:[ \t]++|$)(?:\[.\](?: |$))?)++)"
    r"|(?:^|[ ])\^[A-Za-z\d-]++[ \t]*+$|\[\^[^\s\[\]]++\]:?",
    re.M,
)
_ROW = lazy(r"^[ \t]*+\|(.*)\|[ \t]*+$", re.M)
# By name, since `List<int>` and `<Enter>` are words.
_BLOCK_TAG = lazy(r"</?(?:br|hr|p|div|center|[uo]l|li|table|t[rdh]|h[1-6]|details|summary)\b[^<>]*+>", re.I)
_INLINE_TAG = lazy(
    r"</?(?:[abisu]|em|strong|mark|font|span|su[bp]|small|code|kbd|del|ins|img|iframe|video|audio)"
    r"(?:\s[^<>]*+|/)?>",
    re.I,
)
_ENTITY = lazy(r"&#?\w{2,8};")
_EMPHASIS = lazy(
    r"(\*\*|~~|==)(?=[^\s=])(.{1,500}?)(?<=\S)\1"
    r"|(?<![A-Za-z\d*])(\*)(?=[^\s*])([^*\n]++)(?<=\S)\*|(?<!\w)(__?)(?=[^\s_])([^_\n]++)(?<=\S)\5(?!\w)"
)
_INLINE_FIELD = lazy(r"\[([^\[\]:]{1,60})::([^\[\]]*+)\]|(?<=\S)::(?= )")
_CUT_OFF = lazy(r"!?\[\[|\]\]|(?<![\d\s])\*\*(?!\w)|(?<![\w*])\*\*(?=\S)")
_KEPT = lazy("\0(\\d+)\0")


def without_markup(text: str) -> str:
    """The words of a quote on one line, without links' brackets, emphasis, list marks, block ids or HTML."""
    literals: list[str] = []

    def keep(found: re.Match[str]) -> str:
        literals.append(found[2] or found[3] or found[4])
        return f"\0{len(literals) - 1}\0"

    text = _LINE_MARKS.sub("", COMMENTS.sub("", text.replace("\0", "")))
    # Twice, for an image inside a link.
    text = _LITERAL.sub(keep, replace_links(replace_links(text, _as_read), _as_read))
    text = _ROW.sub(lambda row: " · ".join(filter(str.strip, row[1].split("|"))), text)
    text = _INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", text))
    for _ in range(2):  # one emphasis may be inside another
        text = _EMPHASIS.sub(lambda found: found[2] or found[4] or found[6], text)
    text = _INLINE_FIELD.sub(lambda found: f"({found[1]}:{found[2]})" if found[1] else ":", text)
    text = _ENTITY.sub(_character, _CUT_OFF.sub("", text))
    return " ".join(_KEPT.sub(lambda found: literals[int(found[1])], text).split())


def _as_read(link: Link) -> str:
    """An embed's label may be only its width."""
    is_size = link.is_embed and link.label.replace("x", "").isdecimal()
    return (link.target or "").rpartition("/")[2] if is_size or not link.label else link.label


def _character(entity: re.Match[str]) -> str:
    from html import unescape  # few quotes need its table

    return unescape(entity[0])


def has_prose(text: str) -> bool:
    """False for headings, links, tags, inline fields and code, which an import has already understood."""
    fence = None
    for line in text.splitlines():
        if (found := _FENCE.match(line)) and line.count(found[1]) % 2:
            fence = None if fence == found[1] else fence or found[1]
        elif not (fence or _HEADING.match(line) or _FIELD.match(line)) and _is_sentence(line):
            return True
    return False


def _is_sentence(line: str) -> bool:
    """Two words will do, or one beside a link: "Met [[Olena]]"."""
    words = _WORD.findall(_MARKUP.sub(" ", replace_links(line, lambda _: " ")))
    if len(words) == 1:
        return any(link.is_wiki(line) and not link.is_embed for link in find_links(line))
    return bool(words)
