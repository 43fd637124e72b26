"""How large and how deep an input may be. docs/limits.md says what happens past each limit.

A file is measured in bytes and a text in characters; both are spoken of in MB.
"""

MB = 1 << 20

NAME_SIZE = 2_000
"""An entity's name, a link, a tag, a speaker, or the id of a message or of its conversation."""
NAME_WORDS = 100
"""A name of more words is not looked for in running text."""

NOTE_SIZE = 32 * MB
"""Also of one line of a note, one version in git, one calendar event and one file of another's settings."""
NOTE_MARKS = 2_000_000
"""Line ends, brackets, commas and the like. Reading a note takes some memory for each."""
NOTE_ITEMS = 100_000
"""Of claims, and of headings."""
NOTE_ALIASES = 1_000
FOLDER_DEPTH = 100
MARKDOWN_DEPTH = 32
YAML_DEPTH = 16
YAML_REPEATED = 100_000
"""The characters that aliases may add to one block of properties."""

RECORD_SIZE = 64 * MB
"""One line of JSON Lines, or one object that is spread over several."""
DUMP_RECORD_SIZE = 1024 * MB
"""More than SQLite keeps in a row, so that a store can always be restored."""
RECORD_DEPTH = 200
JSON_VALUES = 4_000_000
"""In one record, canvas or conversation, where two characters can stand for an object of 64 bytes."""
NAMED_RECORDS = 10_000
"""The bad records of one file that are named. The rest are counted."""

MESSAGE_SIZE = 8 * MB
CONVERSATION_SIZE = 128 * MB
CONVERSATION_DEPTH = 10_000

ZIP_UNPACKED = 2048 * MB
ZSTD_UNPACKED = 128 * MB
PACKING_RATIO = 100
"""Packed data may always grow this many times, even past the two sizes above."""
ZIP_DEPTH = 3
ZIP_INDEX_SIZE = 32 * MB

CALENDAR_SIZE = 256 * MB
EVENT_ATTENDEES = 1_000
EVENT_RULES = 10
EVENT_STEPS = 50_000
"""The days, weeks or months through which the rules of one recurring event must be followed."""
EVENT_OCCURRENCES = 500


def too_large(limit: int, item: str) -> str:
    return f"larger than the limit of {limit // MB:,} MB for {item}"


def too_many(limit: int, things: str) -> str:
    return f"over the limit of {limit:,} {things}"


def too_deep(limit: int) -> str:
    return f"nested too deeply; the limit is {limit:,} levels"
