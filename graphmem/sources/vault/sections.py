"""Cutting a note into passages."""

import re
from bisect import bisect_right
from itertools import pairwise
from zlib import crc32

from graphmem.sources.vault.blocks import CODE, Heading
from graphmem.sources.vault.note_types import Section

_LONGEST = 2000
_SHORTEST = 400
_LONGEST_TITLE = 200
_LINE_START = re.compile(r"\n(?=[^\S\n]*\S)")


def split_sections(
    text: str, masked: str, body_start: int, headings: list[Heading]
) -> tuple[list[int], list[Section]]:
    """The offset at which each section starts, and the sections."""
    titles_at: dict[int, tuple[str, ...]] = {0: ()} if text.strip() else {}
    if body_start and (first_line := _LINE_START.search(text, body_start)):
        titles_at[first_line.end()] = ()
    above: list[Heading] = []
    for heading in headings:
        above = [*(outer for outer in above if outer.level < heading.level), heading]
        # Blank lines at the top stay with the first section, so that lines keep their numbers.
        offset = 0 if heading is headings[0] and not text[: heading.offset].strip() else heading.offset
        titles_at[offset] = tuple([outer.title[:_LONGEST_TITLE] for outer in above if outer.title])
    starts, sections = [], []
    for start, end in pairwise([*titles_at, len(text)]):
        is_prose = start >= body_start
        cuts = _cuts(text, masked, start, end) if is_prose and end - start > _LONGEST else [start, end]
        for first, last in pairwise(cuts):
            kept = text[first:last].rstrip()
            starts.append(first)
            sections.append(Section(kept, text[first + len(kept) : last], titles_at[start], is_prose))
    return starts, sections


def _cuts(text: str, masked: str, start: int, end: int) -> list[int]:
    """Cuts a long section where its own lines say to, so that an edit elsewhere rarely moves a cut.

    Paragraphs are tried before lines and prose before code, each in the order of a hash of the line.
    """
    candidates = []
    first_word = end - len(text[start:end].lstrip())
    for found in _LINE_START.finditer(text, first_word, end):
        at = found.end()
        in_paragraph = bool(text[max(at - 9, 0) : at - 1].rpartition("\n")[2].strip())
        in_code = masked[at] == CODE and masked[max(at - 4, 0) : at].rstrip("\n").endswith(CODE)
        line = text[at : at + 48].partition("\n")[0]
        candidates.append((in_code, in_paragraph, crc32(line.encode(errors="replace")), at))
    cuts = [start, end]
    for *_, at in sorted(candidates):
        place = bisect_right(cuts, at)
        before, after = cuts[place - 1], cuts[place]
        if after - before > _LONGEST and min(at - before, after - at) >= _SHORTEST:
            cuts.insert(place, at)
    return cuts
