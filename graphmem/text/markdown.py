"""Markdown as the words that a reader would see, so that a budget is not spent on markup."""

import re

from graphmem.core.patterns import lazy

PROPERTIES_BOUNDARY = lazy(r"^---[ \t]*$", re.M)
"""Obsidian's. That of python-frontmatter also takes longer rules, and the blank lines after one."""
COMMENTS = lazy(r"%%(?:(?!%%).)*+%%|<!--(?:(?!<!--|-->).)*+-->", re.S)
"""Obsidian's and HTML's."""
# What Obsidian hides, styling, and queries, whose results are not in the file.
_NOT_SHOWN = lazy(
    rf"{COMMENTS.pattern}|<%(?:(?!<%|%>).)*+%>"
    r"|</?(?:u|mark|font|span|div|center|img|iframe)\b[^<>\n]*+>"
    r"|^```(?:dataview|dataviewjs|tasks|query|base|button|meta-bind[\w-]*)[ \t]*\n(?:(?!```).)*+(?:```)?",
    re.S | re.M,
)
_DECORATION = lazy(
    r"^[ \t]*+(?:```.*|[-*_]{3,}+[ \t]*|\|[-:| ]++|[-*+](?: \[.\])?[ \t]*+|>[> ]*+)$"
    r"|^(?:>[ ]?)++(?:\[![\w-]+\][+-]?)?|[ ]\^[\w-]++$",
    re.M,
)
_BOLD = lazy(r"(?<![\w*])\*\*(?=\S)([^*\n]++)\*\*")
_HEADING = lazy(r"(#{1,6}) ")


def without_properties(text: str) -> str:
    """Cut where an import does, but without its YAML library, which would slow the start of every recall."""
    parts = PROPERTIES_BOUNDARY.split(text, 2) if PROPERTIES_BOUNDARY.match(text) else []
    return parts[2].removeprefix("\n") if len(parts) == 3 else text


def plain(text: str, is_note: bool) -> str:
    return _BOLD.sub(r"\1", _DECORATION.sub("", _NOT_SHOWN.sub("", text) if is_note else text))


def is_heading(line: str) -> bool:
    return _HEADING.match(line) is not None


def without_empty_sections(lines: list[str]) -> list[str]:
    """The lines less the headings that have nothing under them, as a template leaves behind."""
    kept: list[str] = []
    next_level = 0
    for line in reversed(lines):
        heading = _HEADING.match(line)
        level = len(heading[1]) if heading else 7
        if level < next_level or not heading:
            kept.append(line)
            next_level = level
    return kept[::-1]


SENTENCE_END = lazy(r"[.!?](?= )|[。！？]|.(?=\n)")
WORD_END = lazy(r"\S(?=\s)|[，、；]")


def cut(text: str, length: int) -> str:
    """The start of a text, ending with a sentence if that wastes little, else with a word."""
    if len(text) <= length:
        return text
    for ending, earliest, mark in ((SENTENCE_END, length * 2 // 3, " …"), (WORD_END, length // 2, "…")):
        ends = [found.end() for found in ending.finditer(text, earliest, length)]
        if end := max((end for end in ends if end + len(mark) <= length), default=0):
            return text[:end] + mark
    return text[: length - 1] + "…"
