"""Every table of the store. Times are microseconds since 1970 in UTC; `*_label` is a date at its precision.

Rows of the ledger are only ever added, and count while their run is not undone. The derived tables
follow from the ledger, and keep each row that they replace.
"""

from typing import Any

from sqlmodel import Field, Index, MetaData, SQLModel, text

from graphmem.store.words_key import words_key

_IDS_NEVER_REUSED = {"sqlite_autoincrement": True}


def _index_where_set(table: str, column: str) -> Index:
    return Index(f"ix_{table}_{column}", column, sqlite_where=text(f"{column} IS NOT NULL"))


def _false_by_default() -> Any:
    return Field(default=False, sa_column_kwargs={"server_default": "0"})


def _optional_key(target: str) -> Any:
    return Field(default=None, foreign_key=target)


class Table(SQLModel):
    # Our own metadata, so that a program with SQLModel tables of its own can import graphmem.
    metadata = MetaData()

    id: int = Field(default=None, primary_key=True)


class Run(Table, table=True):
    """One writing command. It holds no text of the user's."""

    __table_args__ = _IDS_NEVER_REUSED

    command: str
    space: str
    started_at: int
    written_at: int = Field(index=True)
    added: str = "{}"
    retired: str = "{}"
    """Both JSON: how many facts in each space. One import of a vault may write in several."""


class Source(Table, table=True):
    """A vault, chat history or claims file that has been imported. Its path follows it when it moves."""

    __table_args__ = _IDS_NEVER_REUSED

    format: str
    path: str
    space: str
    with_history: bool = True


class Entity(Table, table=True):
    """A thing that facts are about. Its names point to it."""

    __table_args__ = _IDS_NEVER_REUSED


class LedgerRow(Table):
    run_id: int = Field(foreign_key="run.id")
    recorded_at: int


class Setting(LedgerRow, table=True):
    key: str
    value: str


class Relation(LedgerRow, table=True):
    """A declaration about a relation: its kind, or that it is or is not the same as another."""

    name: str
    space: str
    """Where the kind counts. A synonym counts everywhere."""
    kind: str | None = None
    same_as: str | None = None
    distinct_from: str | None = None
    proposed: bool = False
    """A proposed kind counts until the user gives one. A proposed synonym waits for a decision."""


class Name(LedgerRow, table=True):
    """A step in how an entity is known; `names.py` lists the kinds."""

    entity_id: int = Field(foreign_key="entity.id", index=True)
    space: str
    kind: str
    text: str
    key: str = Field(index=True)
    source_id: int | None = _optional_key("source.id")
    at: int | None = None
    private: bool = False


class Passage(LedgerRow, table=True):
    """A message, or a section of a note."""

    __table_args__ = (
        _index_where_set("passage", "note_id"),
        _index_where_set("passage", "message_key"),
        Index("ix_passage_said_at", "said_at"),
        Index("ix_passage_edited_at", "said_at", sqlite_where=text("line_dates IS NOT NULL")),
        Index(
            "ix_passage_words",
            text(words_key("text")),
            "said_at",
            sqlite_where=text("conversation IS NOT NULL"),
        ),
        Index(
            "ix_passage_conversation",
            "source_id",
            "conversation",
            "said_at",
            sqlite_where=text("conversation IS NOT NULL"),
        ),
        _IDS_NEVER_REUSED,
    )

    source_id: int = Field(foreign_key="source.id")
    space: str
    origin: str
    text: str
    digest: int = Field(index=True)
    said_at: int
    said_label: str | None = None
    for_model: bool = True
    note_id: int | None = _optional_key("entity.id")
    heading: str | None = None
    position: int | None = None
    """Its place among the sections of its note, when it appeared."""
    conversation: str | None = None
    message_id: str | None = None
    message_key: int | None = None
    role: str | None = None
    speaker: str | None = None
    utc_offset: int | None = None
    line_dates: str | None = None
    """JSON: the `LineDates` of a section that holds words older than itself."""


class Claim(LedgerRow, table=True):
    """What one source said, with the entities and the wording that it was made with."""

    __table_args__ = (
        Index("ix_claim_key", "subject_id", "relation"),
        Index("ix_claim_run_id", "run_id"),
        _index_where_set("claim", "object_id"),
        _index_where_set("claim", "note_id"),
        _index_where_set("claim", "passage_id"),
        Index("ix_claim_doubted", "space", sqlite_where=text("doubt IS NOT NULL")),
        Index("ix_claim_unshared", "space", sqlite_where=text("space != 'shared'")),
        Index("ix_claim_ending", "origin", sqlite_where=text("is_end")),
        Index("ix_claim_digest", "digest", sqlite_where=text("digest IS NOT NULL AND note_id IS NULL")),
        _IDS_NEVER_REUSED,
    )

    space: str
    subject_id: int = Field(foreign_key="entity.id")
    subject_text: str
    relation: str
    object_id: int | None = _optional_key("entity.id")
    object_text: str
    origin: str
    said_at: int
    said_label: str | None = None
    is_end: bool = False
    start_at: int | None = None
    """With `start_close` and `start_label`, the period of `from` or, for an end, of `ended`.

    A label of `by DATE` marks a start that is only a sighting: see `core.statements.first_seen`.
    """
    start_close: int | None = None
    start_label: str | None = None
    to_at: int | None = None
    to_close: int | None = None
    to_label: str | None = None
    still: bool = False
    source_id: int | None = _optional_key("source.id")
    note_id: int | None = _optional_key("entity.id")
    passage_id: int | None = _optional_key("passage.id")
    place: str | None = None
    """The source in words, where it is not a note."""
    line: int | None = None
    quote: str | None = None
    digest: int | None = None
    """What an importer knows it again by."""
    model: str | None = None
    prompt_version: int | None = None
    sentence: str | None = None
    """With `keywords`, `reason` and `status`, its `Details`."""
    keywords: str | None = None
    reason: str | None = None
    status: str | None = None
    doubt: str | None = None
    """Why it is unconfirmed, and so in no timeline."""
    is_correction: bool = _false_by_default()


class Decision(LedgerRow, table=True):
    """What happened to a claim, a passage, a pair of entities or a run; `ledger.py` lists the kinds."""

    __table_args__ = (
        Index("ix_decision_run_id", "run_id"),
        _index_where_set("decision", "claim_id"),
        _index_where_set("decision", "passage_id"),
        _index_where_set("decision", "entity_id"),
        _index_where_set("decision", "undone_run_id"),
        _IDS_NEVER_REUSED,
    )

    kind: str
    space: str
    claim_id: int | None = _optional_key("claim.id")
    passage_id: int | None = _optional_key("passage.id")
    entity_id: int | None = _optional_key("entity.id")
    other_id: int | None = _optional_key("entity.id")
    undone_run_id: int | None = _optional_key("run.id")
    at: int | None = None
    at_label: str | None = None
    until: int | None = None


class Cursor(LedgerRow, table=True):
    """How far a source has been read. The latest row of each key counts; a null value clears it."""

    __table_args__ = (Index("ix_cursor_key", "source_id", "key"),)

    source_id: int = Field(foreign_key="source.id")
    key: str
    value: str | None = None


class Layout(LedgerRow, table=True):
    """How a note was put together from its passages, from `at` on. A later row overrides an earlier one."""

    note_id: int = Field(foreign_key="entity.id", index=True)
    at: int
    sections: str | None = None
    """JSON: each passage's digest and the white space after it. Null while there is no such note."""


class Reading(LedgerRow, table=True):
    """A step in how a model has read a passage, or a stretch of a long one; `passages.py` lists them."""

    passage_id: int = Field(foreign_key="passage.id", index=True)
    outcome: str
    start: int | None = None
    stop: int | None = None


class Request(Table, table=True):
    """A request that went out in a file or a batch, to be answered later. It holds no text of the user's."""

    __table_args__ = (_index_where_set("request", "batch_id"),)

    custom_id: str = Field(unique=True)
    space: str
    pieces: str
    """JSON: the stretches of passages that it showed."""
    reply_key: str
    model: str
    prompt_version: int
    batch_id: str | None = None
    """Empty while the batch is being submitted."""
    sent_at: int
    shown_facts: str | None = None
    """JSON: the claims and the stop of each fact that it showed, from f1 on."""
    needs_follow_up: bool = _false_by_default()
    """It could not see the facts of an earlier request that went out with it."""


class Reply(Table, table=True):
    """What a model answered, kept so that no request is paid for twice. It outlives an undo."""

    key: str = Field(unique=True)
    passage_ids: str
    """JSON: the passages whose words it may hold."""
    outcome: str
    text: str


class Twin(LedgerRow, table=True):
    """A message that was both logged live and imported, and the one passage that stands for it."""

    passage_id: int = Field(foreign_key="passage.id", index=True)
    space: str
    """With `message_key` and `digest`, how its import knows it."""
    message_key: int = Field(index=True)
    digest: int
    replaced_id: int | None = _optional_key("passage.id")
    """The other one's passage, if it was stored and has made way. Its claims still count."""


class Premise(LedgerRow, table=True):
    """A claim or a passage that an inferred claim rests on, and falls with."""

    __table_args__ = (
        _index_where_set("premise", "on_claim_id"),
        _index_where_set("premise", "on_passage_id"),
    )

    claim_id: int = Field(foreign_key="claim.id", index=True)
    on_claim_id: int | None = _optional_key("claim.id")
    on_passage_id: int | None = _optional_key("passage.id")


class Basis(LedgerRow, table=True):
    """A claim or a passage, besides its own, whose words a claim may repeat.

    A model's details may, and so does the owner's claim that amends, ends or accepts another.
    """

    __table_args__ = (_index_where_set("basis", "on_claim_id"), _index_where_set("basis", "on_passage_id"))

    claim_id: int = Field(foreign_key="claim.id", index=True)
    on_claim_id: int | None = _optional_key("claim.id")
    on_passage_id: int | None = _optional_key("passage.id")


class Dream(LedgerRow, table=True):
    """A step in a dream's life; `dream/queries.py` lists them. It holds no text of the user's."""

    reader: str | None = None
    """The space that it was held to; null for the owner."""
    step: str
    snapshot: str | None = None
    """JSON: the graph's counts, if they differ from those of the dream before."""


class Told(LedgerRow, table=True):
    """Something that a dream has reported, or has asked a model, and will not again."""

    reader: str | None = None
    digest: int = Field(index=True)


class Summary(LedgerRow, table=True):
    """A roll-up of a period, or a profile of an entity. The latest row of each counts."""

    space: str
    kind: str
    """`week`, `month`, `quarter`, `year` or `profile`."""
    period: str | None = None
    entity_id: int | None = _optional_key("entity.id")
    reaches: int
    """The last instant that it tells of."""
    digest: int
    """Of what its claims meant when it was made, to tell whether it still stands."""
    claim_ids: str
    """JSON: the claims whose words it may hold."""
    text: str
    """Empty once there is nothing left to sum up."""


class Vector(Table, table=True):
    """What one model makes of a passage or a claim. Like the search indexes, it can be built again."""

    __table_args__ = (Index("ix_vector_row", "model", "kind", "row_id", unique=True), _IDS_NEVER_REUSED)

    model: str
    kind: str
    """`passage` or `claim`."""
    row_id: int
    pieces: int
    """A long text is embedded a piece at a time."""
    numbers: bytes
    """The pieces' unit vectors, as little-endian 16-bit floats."""


class Erasure(Table, table=True):
    """A run that deleted from the ledger, and how far the file has been scrubbed since."""

    run_id: int = Field(foreign_key="run.id")
    space: str | None = None
    """The space that it was held to; null for the owner."""
    salt: str
    """For its tombstones. Every erasure of one store has the same."""
    step: str
    """`deleted`, then `compacted`, then `done`."""


class Tombstone(Table, table=True):
    """The salted hash of something erased; `tombstones/matching.py` lists the kinds."""

    erasure_id: int = Field(foreign_key="erasure.id")
    kind: str
    digest: int
    words: int | None = None
    hint: int | None = None
    """For a run of words: how many, and a few bits of the first one's hash, to find it quickly in a text."""


class DerivedRow(Table):
    recorded_at: int
    replaced_at: int | None = None


class Undone(DerivedRow, table=True):
    """A run that is switched off."""

    run_id: int = Field(foreign_key="run.id")


class Fact(DerivedRow, table=True):
    __table_args__ = (
        Index("ix_fact_key", "subject_id", "relation"),
        _index_where_set("fact", "object_id"),
        _index_where_set("fact", "value_key"),
        _IDS_NEVER_REUSED,
    )

    space: str
    subject_id: int = Field(foreign_key="entity.id")
    relation: str
    object_id: int | None = _optional_key("entity.id")
    value: str | None = None
    value_key: str | None = None
    valid_from: int
    valid_to: int | None = None


class Support(DerivedRow, table=True):
    """A claim's part in a fact: it holds it up, or sets one of its bounds.

    The bounds' wording is here rather than on the fact, so that a more exact claim replaces no fact.
    """

    fact_id: int = Field(foreign_key="fact.id", index=True)
    claim_id: int = Field(foreign_key="claim.id", index=True)
    holds: bool
    starts: str | None = None
    stops: str | None = None


class Conflict(Table, table=True):
    """A claim that lost to another. Only the present ones are kept."""

    __table_args__ = (Index("ix_conflict_key", "subject_id", "relation"),)

    space: str
    subject_id: int = Field(foreign_key="entity.id")
    relation: str
    claim_id: int = Field(foreign_key="claim.id", index=True)
    winner_id: int = Field(foreign_key="claim.id")
    reason: str
