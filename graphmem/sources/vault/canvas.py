"""A canvas: the files on it, and the links and tags of its cards."""

import json
from collections.abc import Iterator
from datetime import tzinfo

from graphmem.core.errors import InputError
from graphmem.core.names import storable
from graphmem.core.unicode_forms import normal
from graphmem.core.vocabulary import LINKS_TO
from graphmem.sources.bounded import JSON_STRING, check_json_values
from graphmem.sources.vault.blocks import read_blocks
from graphmem.sources.vault.findings import Findings, check_marks
from graphmem.sources.vault.note_types import Note, Section
from graphmem.sources.vault.spans import read_spans
from graphmem.sources.vault.tags import find_tags


def read_canvas(text: str, zone: tzinfo) -> Note:
    kept = text.rstrip()
    if not kept:
        return Note()
    check_json_values(text)
    cards = list(_cards(text))
    check_marks("\n".join(written for _, written in cards))
    offsets = {json.loads(found[0], strict=False): found.start() for found in JSON_STRING.finditer(text)}
    findings = Findings(text, zone)
    findings.note.sections.append(Section(kept, text[len(kept) :], (), is_prose=False))
    for kind, written in cards:
        content = storable(normal("NFC", written))
        # Escapes make the JSON longer than the card, so an offset inside it is near, not exact.
        offset = offsets[written]
        if kind == "file":
            findings.add(offset, LINKS_TO, content, is_link=True)
            continue
        spans = read_spans(read_blocks(content)[0])
        for link in spans.links:
            findings.add_link(offset + min(link.start, len(written)), link)
        for start, tag in find_tags(spans):
            findings.add_tag(offset + min(start, len(written)), tag)
    return findings.finish([0], body_start=0)


def _cards(text: str) -> Iterator[tuple[str, str]]:
    """The type and the content of each file or text node."""
    try:
        canvas = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: the canvas is not valid JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        raise InputError("the canvas is not valid JSON") from None
    nodes = (canvas.get("nodes") or []) if isinstance(canvas, dict) else None
    if not isinstance(nodes, list):
        raise InputError("the canvas has no list of nodes")
    for node in nodes:
        if isinstance(node, dict) and (kind := node.get("type")) in ("file", "text"):
            content = node.get(kind)
            if isinstance(content, str) and content.strip():
                yield kind, content
