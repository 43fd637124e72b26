"""Look for input on which a parser's time grows faster than the input, or on which it crashes.

    python benchmarks/growth.py [--shapes 300] [--seed 0] [PARSER ...]

A shape is a text with one or two fragments that repeat. The fragments are cut from random matches of the
parser's own regular expressions, so each of their loops is pumped. Every shape is run at a small size, and
the slowest again at doubling sizes. A doubling that doubles the CPU time is linear; 4 is quadratic.
"""

import argparse
import atexit
import json
import random
import re
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC
from functools import cache
from pathlib import Path
from re import _parser as regex_parser
from typing import Any, NamedTuple

from graphmem import Memory
from graphmem.chats.formats import hermes, hermes_words, openclaw_words, registry
from graphmem.consolidate import inputs, prompt, reply
from graphmem.consolidate.packing import batches
from graphmem.consolidate.validator import checks
from graphmem.core.errors import GraphmemError
from graphmem.core.findings import Thing
from graphmem.core.patterns import Lazy
from graphmem.dream.patterns import flags
from graphmem.dream.report import markup
from graphmem.importing import claims_file
from graphmem.models.protocol import bare_json
from graphmem.privacy.filter import PrivacyFilter
from graphmem.recall.brief import due
from graphmem.settings import Settings
from graphmem.text import (
    date_mentions,
    dates,
    decoding,
    markdown,
    prose,
    search_terms,
    secrets,
)
from graphmem.vault.parsing.reader import read_note

SAID = dates.read_date("2024-06-12T10:00:00Z", UTC)
SMALL, LARGEST = 2_000, 256_000
SLOWEST, TOO_STEEP = 6, 3.0
TOO_QUICK_TO_TELL, ENOUGH_SECONDS, PATIENCE_SECONDS = 0.02, 0.1, 2
# What loops written without a regular expression look for. "¤" becomes a number that counts up.
FRAGMENTS = [
    *" \n\t\r\\\"'`,.:;#*-_>|[](){}<=$%&!?…1aAя中😀\u0301\x1b\ud800",
    *("\n\n", "a¤ ", "a¤\n", "\u0301\u0323", "[[a¤]]", "[a](b¤)", "k¤:: v\n", "k¤: v\n", "# h¤\n", "- "),
    *("- [ ] ", "```\n", "&a ", "*a ", "2024-03-15", "<graphmem-recall>", '{"a":', "[secret]", "pin: a¤b1 "),
]
_OF_CATEGORY = {"DIGIT": "1", "SPACE": " \n", "WORD": "a1_", "NOT_WORD": " -"}


class Parser(NamedTuple):
    read: Callable[[str], object]
    modules: str
    """A pattern for the modules whose regular expressions it uses."""
    frames: tuple[str, ...] = ("§",)
    """Texts in which a shape takes the place of "§"."""


class Shape(NamedTuple):
    head: str
    pumped: str
    middle: str
    pumped_too: str
    tail: str

    def text(self, size: int) -> str:
        count = size // len(self.pumped + self.pumped_too)
        first, second = (
            "".join(part.replace("¤", str(n)) for n in range(count)) if "¤" in part else part * count
            for part in (self.pumped, self.pumped_too)
        )
        return self.head + first + self.middle + second + self.tail


def _bytes(written: str) -> bytes:
    return written.encode(errors="surrogatepass")


def _file(written: str) -> object:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "conversations.json")
        path.write_bytes(_bytes(written))
        found = registry.detect(path)
        return list(found.read(path, {}, UTC) if found else claims_file.read_claims(path, UTC))


def _wrapped(said: str) -> object:
    blocks = [{"type": "text", "text": said}]
    node = {"message": {"author": {"role": "assistant"}, "content": {"parts": [said]}}}
    return (
        hermes_words.typed_text(hermes.beside_summary(said) + said, in_group=True),
        (hermes_words.own_words("user", said), hermes_words.said_in_result("clarify", said)),
        [
            openclaw_words.Listener().said_in({"role": role, "content": blocks})
            for role in ("user", "assistant")
        ],
        _file(json.dumps([{"mapping": {"a": node}}, {"chat_messages": [{"sender": "human", "text": said}]}])),
        _file(json.dumps({"type": "user", "uuid": "u", "message": {"content": blocks}})),
    )


def _validated(said: str) -> object:
    """One request that holds all of the text, so that the validator sees it grow."""
    batch = next(batches([inputs.Passage(1, said, SAID)], len(said) * 9 + 200))
    request = prompt.build_request(batch, inputs.Known())
    claim = {"passage": 1, "subject": "me", "relation": "lives_in", "object": "Kyiv"}
    claims = [
        claim | {"quote": "in Kyiv", "when": {"to": "2023-05-02"}},
        claim | {"quote": said},
        claim | {"quote": said[:80], "object": said[:80], "literal": True},
    ]
    return checks.validate({"claims": claims}, request)


def _replied(written: str) -> object:
    return checks.validate(bare_json(written), prompt.build_request([], inputs.Known())) and (
        reply.read_reply(written)
    )


@cache
def _store_with_a_private_note() -> Memory:
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    note = Path(folder.name, "vault/Clinic/a b.md")
    note.parent.mkdir(parents=True)
    note.write_text("# h1\n#private")
    memory = Memory(Path(folder.name, "memory.db"), tz="UTC", settings=Settings())
    atexit.register(memory.close)
    memory.import_(note.parents[1])
    return memory


def _shown(written: str) -> object:
    with _store_with_a_private_note()._store.read() as view:
        shown = PrivacyFilter(view).prose(markdown.without_properties(written))
    return markdown.without_empty_sections(shown.split("\n")), prose.has_prose(written)


def _reported(name: str) -> object:
    lines = [markup.Line("item", (Thing(name), Thing(name, name), markup.Code(name)))]
    patterns = due.UNDER_WAY.fullmatch(name), flags._TASK_DUE.search(name)
    return markup.as_markdown(lines, lambda _: True), markup.as_text(lines), patterns


_EVENT = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:u\nDTSTART:20240315T100000Z\n§\nEND:VEVENT\n"
PARSERS = {
    "encodings": Parser(lambda written: decoding.decode(written.encode("cp1251", "ignore")), "text.decoding"),
    "note": Parser(
        lambda written: read_note("a.md", decoding.decode(_bytes(written)).text, UTC),
        "vault.parsing|text.links|core.recalled",
        ("§", "§", "k:: §", "k:: [[a]] (§)", "- [ ] §", "- a\n  §", "# §", "aliases:: §", "tags:: §"),
    ),
    "properties": Parser(
        lambda written: read_note("a.md", decoding.decode(_bytes(f"---\n{written}\n---\n")).text, UTC),
        "vault.parsing.(properties|values|reader)|text.links",
        ("§", "k: §", "k: [§]", 'k: "§"', "]\nk: §", "]\nk: [§", "excalidraw-plugin: a\n---\n§"),
    ),
    "canvas": Parser(
        lambda written: read_note("a.canvas", decoding.decode(_bytes(written)).text, UTC),
        "vault.parsing.reader|text.links",
        ('{"nodes": [{"type": "text", "text": "§"}]}', '{"nodes": [§]}'),
    ),
    "records": Parser(
        _file,
        "text.jsonl|importing.claims_file|chats.*(chat_file|export)",
        (
            '{"role": "user", "content": "a"}\n§',
            '{"role": "user", "content": "§"}',
            '{"role": "user", "content": "a", "time": "§"}',
            '{"subject": "§", "relation": "r", "value": "v"}',
            '{"subject": "s", "relation": "§", "value": "v"}',
            '[{"mapping": {}, "title": "§"}]',
            '[{"mapping": {}, "id": §}]',
        ),
    ),
    "wrappings": Parser(_wrapped, "chats.formats.(hermes|openclaw|chatgpt|claude)"),
    "calendar": Parser(
        _file,
        "chats.formats.i?calendar",
        tuple(
            _EVENT.replace("§", line)
            for line in ("§", "SUMMARY:§", "ATTENDEE;CN=§:a", "RRULE:FREQ=YEARLY;§", "EXDATE:§")
        ),
    ),
    "date": Parser(lambda written: dates.read_date(written, UTC, SAID.start), "text.dates"),
    "date in a question": Parser(
        lambda written: date_mentions.find_date(written, UTC, SAID.start), "text.date"
    ),
    "masking": Parser(secrets.mask, "text.secrets", ("§", "password: §", "my password §")),
    "search terms": Parser(
        lambda written: (search_terms.indexed(written), search_terms.excerpt(written, written)),
        "text.(search_terms|scripts|folding|joined_words)",
    ),
    "privacy": Parser(
        _shown,
        "privacy|text.(links|markdown|prose)",
        ("§", "a b§", "§ [[a b]]", "Clinic/§", '"file":"a b.md"§'),
    ),
    "reply": Parser(_replied, "consolidate.reply|models.protocol", ("§", '{"claims": [§]}')),
    "validator": Parser(
        _validated,
        "consolidate|text.name_matching",
        ("§ I live in Kyiv.", "I live in Kyiv, §?", "I live in Kyiv §", "§ in Kyiv?"),
    ),
    "report": Parser(_reported, "(dream.(report.markup|patterns.flags)|recall.brief.due)"),
}


def _patterns(parser: Parser) -> Iterator[Any]:
    for name, module in sorted(sys.modules.items()):
        if re.match(f"graphmem.(?:{parser.modules})", name):
            for value in vars(module).values():
                for item in value if isinstance(value, list) else [value]:
                    if isinstance(item, re.Pattern | Lazy) and isinstance(item.pattern, str):
                        yield regex_parser.parse(item.pattern, item.flags)
                    elif module is date_mentions and isinstance(item, tuple):
                        yield regex_parser.parse(item[0])


def _match(pattern: Any, dice: random.Random) -> str:
    """A text that a parsed pattern matches, if its assertions are let go."""
    pieces = []
    for code, given in pattern:
        match str(code):
            case "LITERAL":
                pieces.append(chr(given))
            case "RANGE":
                pieces.append(chr(dice.choice(given)))
            case "CATEGORY":
                pieces.append(dice.choice(_OF_CATEGORY.get(str(given).removeprefix("CATEGORY_"), "a")))
            case "IN" if str(given[0][0]) != "NEGATE":
                pieces.append(_match([dice.choice(given)], dice))
            case "IN" | "ANY" | "NOT_LITERAL":
                pieces.append(dice.choice("a 1"))
            case "BRANCH":
                pieces.append(_match(dice.choice(given[1]), dice))
            case "SUBPATTERN":
                pieces.append(_match(given[3], dice))
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                count = min(given[1], given[0] + dice.choice((0, 1, 1)))
                pieces += [_match(given[2], dice) for _ in range(count)]
    return "".join(pieces)


def shapes(parser: Parser, seed: int) -> Iterator[Shape]:
    dice, patterns = random.Random(seed), list(_patterns(parser))

    def sample() -> str:
        matched = patterns and dice.random() < 0.7 and _match(dice.choice(patterns), dice)
        return matched or dice.choice(FRAGMENTS)

    while True:
        head, tail = dice.choice(parser.frames).split("§")
        first, other = sample(), sample()
        end = dice.randint(1, len(first))
        start = dice.choice((0, end - 1, dice.randrange(end)))
        rest = dice.choice(("", "~", first[end:], first[end:-1] + "~"))
        yield dice.choice(
            (
                Shape(head + first[:start], first[start:end], rest, "", tail),
                Shape(head + first[:start], first[start:end], rest, "", tail),
                Shape(head, first + dice.choice(("", " ", "\n", other)), "", "", tail),
                Shape(head, first[:end], dice.choice(("", other)), first[end:] or other, tail),
            )
        )


class _TooSlow(BaseException):
    pass


def _give_up(*_: object) -> None:
    raise _TooSlow


def seconds(parser: Parser, shape: Shape, size: int) -> float:
    written = shape.text(size)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE_SECONDS)
    started = time.thread_time()
    try:
        with suppress(GraphmemError):
            parser.read(written)
    except _TooSlow:
        return float("inf")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.thread_time() - started


def growth(parser: Parser, shape: Shape) -> tuple[float, float]:
    """The lesser ratio of the last two doublings, since noise seldom strikes twice, and the last time."""
    times: list[float] = []
    while len(times) < 3 or (times[-1] < ENOUGH_SECONDS and SMALL << len(times) <= LARGEST):
        times.append(seconds(parser, shape, SMALL << len(times)))
        if times[-1] == float("inf"):
            return times[-1], times[-1]
    return min(times[-2] / times[-3], times[-1] / times[-2]), times[-1]


def check(name: str, count: int, seed: int) -> bool:
    parser, screened, faults = PARSERS[name], {}, {}
    for _, shape in zip(range(count), shapes(parser, seed), strict=False):
        try:
            screened[shape] = seconds(parser, shape, SMALL)
        except Exception as error:
            faults[f"{type(error).__name__}: {error}"[:60]] = shape
    slowest = sorted(screened, key=screened.__getitem__)[-SLOWEST:]
    measured = {shape: growth(parser, shape) for shape in slowest}
    telling = {shape: found for shape, found in measured.items() if found[1] > TOO_QUICK_TO_TELL}
    ratio, _ = max((telling or measured).values())
    print(f"{name:20} {ratio:4.1f} times as long for twice the text", flush=True)
    steep = [(f"grows {found[0]:.1f}", shape) for shape, found in telling.items() if found[0] > TOO_STEEP]
    for fault, shape in [*faults.items(), *steep]:
        print(f"    {fault}: {tuple(shape)!a}", flush=True)
    return not (faults or steep)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description="Check that parsers take linear time and do not crash.")
    options.add_argument("parsers", nargs="*", metavar="PARSER", help=", ".join(PARSERS))
    options.add_argument("--shapes", type=int, default=300, help="how many to try on each parser")
    options.add_argument("--seed", type=int, default=0)
    given = options.parse_args()
    signal.signal(signal.SIGVTALRM, _give_up)
    passed = [check(name, given.shapes, given.seed) for name in given.parsers or PARSERS]
    sys.exit(not all(passed))
