"""The first tables: the ledger, what is derived from it, and the search indexes."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

LEDGER = (
    "setting",
    "relation",
    "name",
    "passage",
    "claim",
    "decision",
    "cursor",
    "layout",
    "reading",
    "twin",
    "premise",
    "dream",
    "told",
    "summary",
)
SEARCH = {"passage_search": "text, context", "claim_search": "statement, quote", "name_search": "keys"}


def upgrade() -> None:
    create_tables()
    for table in LEDGER:
        for change in ("UPDATE", "DELETE"):
            op.execute(
                f"CREATE TRIGGER {table}_refuses_{change.lower()} BEFORE {change} ON {table} "
                "BEGIN SELECT RAISE(ABORT, 'the ledger is only ever appended to'); END"
            )
    for table, columns in SEARCH.items():
        op.execute(
            f"CREATE VIRTUAL TABLE {table} USING fts5({columns}, "
            "content='', tokenize='porter unicode61 remove_diacritics 2')"
        )


def create_tables() -> None:
    op.create_table(
        "entity",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "reply",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("passage_ids", sa.String(), nullable=False),
        sa.Column("outcome", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("key"),
    )
    op.create_table(
        "request",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("custom_id", sa.String(), nullable=False),
        sa.Column("space", sa.String(), nullable=False),
        sa.Column("pieces", sa.String(), nullable=False),
        sa.Column("reply_key", sa.String(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("prompt_version", sa.Integer(), nullable=False),
        sa.Column("batch_id", sa.String()),
        sa.Column("sent_at", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("custom_id"),
    )
    op.create_index(
        "ix_request_batch_id", "request", ["batch_id"], sqlite_where=sa.text("batch_id IS NOT NULL")
    )
    op.create_table(
        "run",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("command", sa.String(), nullable=False),
        sa.Column("space", sa.String(), nullable=False),
        sa.Column("started_at", sa.Integer(), nullable=False),
        sa.Column("written_at", sa.Integer(), nullable=False),
        sa.Column("added", sa.String(), nullable=False),
        sa.Column("retired", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_run_written_at", "run", ["written_at"])
    op.create_table(
        "source",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("format", sa.String(), nullable=False),
        sa.Column("path", sa.String(), nullable=False),
        sa.Column("space", sa.String(), nullable=False),
        sa.Column("with_history", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "vector",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("row_id", sa.Integer(), nullable=False),
        sa.Column("pieces", sa.Integer(), nullable=False),
        sa.Column("numbers", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_vector_row", "vector", ["model", "kind", "row_id"], unique=True)
    op.create_table(
        "cursor",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("value", sa.String()),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.ForeignKeyConstraint(["source_id"], ["source.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_cursor_key", "cursor", ["source_id", "key"])
    op.create_table(
        "dream",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("reader", sa.String()),
        sa.Column("step", sa.String(), nullable=False),
        sa.Column("snapshot", sa.String()),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "erasure",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("space", sa.String()),
        sa.Column("salt", sa.String(), nullable=False),
        sa.Column("step", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "fact",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("replaced_at", sa.Integer()),
        sa.Column("space", sa.String(), nullable=False),
        sa.Column("subject_id", sa.Integer(), nullable=False),
        sa.Column("relation", sa.String(), nullable=False),
        sa.Column("object_id", sa.Integer()),
        sa.Column("value", sa.String()),
        sa.Column("value_key", sa.String()),
        sa.Column("valid_from", sa.Integer(), nullable=False),
        sa.Column("valid_to", sa.Integer()),
        sa.ForeignKeyConstraint(["object_id"], ["entity.id"]),
        sa.ForeignKeyConstraint(["subject_id"], ["entity.id"]),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_fact_key", "fact", ["subject_id", "relation"])
    op.create_index("ix_fact_object_id", "fact", ["object_id"], sqlite_where=sa.text("object_id IS NOT NULL"))
    op.create_index("ix_fact_value_key", "fact", ["value_key"], sqlite_where=sa.text("value_key IS NOT NULL"))
    op.create_table(
        "layout",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("note_id", sa.Integer(), nullable=False),
        sa.Column("at", sa.Integer(), nullable=False),
        sa.Column("sections", sa.String()),
        sa.ForeignKeyConstraint(["note_id"], ["entity.id"]),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_layout_note_id", "layout", ["note_id"])
    op.create_table(
        "name",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("entity_id", sa.Integer(), nullable=False),
        sa.Column("space", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("source_id", sa.Integer()),
        sa.Column("at", sa.Integer()),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["entity_id"], ["entity.id"]),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.ForeignKeyConstraint(["source_id"], ["source.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_name_entity_id", "name", ["entity_id"])
    op.create_index("ix_name_key", "name", ["key"])
    op.create_table(
        "passage",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("space", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("digest", sa.Integer(), nullable=False),
        sa.Column("said_at", sa.Integer(), nullable=False),
        sa.Column("said_label", sa.String()),
        sa.Column("for_model", sa.Boolean(), nullable=False),
        sa.Column("note_id", sa.Integer()),
        sa.Column("heading", sa.String()),
        sa.Column("position", sa.Integer()),
        sa.Column("conversation", sa.String()),
        sa.Column("message_id", sa.String()),
        sa.Column("message_key", sa.Integer()),
        sa.Column("role", sa.String()),
        sa.Column("speaker", sa.String()),
        sa.Column("utc_offset", sa.Integer()),
        sa.ForeignKeyConstraint(["note_id"], ["entity.id"]),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.ForeignKeyConstraint(["source_id"], ["source.id"]),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_passage_conversation",
        "passage",
        ["source_id", "conversation", "said_at"],
        sqlite_where=sa.text("conversation IS NOT NULL"),
    )
    op.create_index("ix_passage_digest", "passage", ["digest"])
    op.create_index(
        "ix_passage_imported_at", "passage", ["said_at"], sqlite_where=sa.text("message_key IS NOT NULL")
    )
    op.create_index(
        "ix_passage_message_key", "passage", ["message_key"], sqlite_where=sa.text("message_key IS NOT NULL")
    )
    op.create_index("ix_passage_note_id", "passage", ["note_id"], sqlite_where=sa.text("note_id IS NOT NULL"))
    op.create_index("ix_passage_said_at", "passage", ["said_at"])
    op.create_table(
        "relation",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("space", sa.String(), nullable=False),
        sa.Column("kind", sa.String()),
        sa.Column("same_as", sa.String()),
        sa.Column("distinct_from", sa.String()),
        sa.Column("proposed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "setting",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("value", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "summary",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("space", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("period", sa.String()),
        sa.Column("entity_id", sa.Integer()),
        sa.Column("reaches", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Integer(), nullable=False),
        sa.Column("claim_ids", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["entity_id"], ["entity.id"]),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "told",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("reader", sa.String()),
        sa.Column("digest", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_told_digest", "told", ["digest"])
    op.create_table(
        "undone",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("replaced_at", sa.Integer()),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "claim",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("space", sa.String(), nullable=False),
        sa.Column("subject_id", sa.Integer(), nullable=False),
        sa.Column("subject_text", sa.String(), nullable=False),
        sa.Column("relation", sa.String(), nullable=False),
        sa.Column("object_id", sa.Integer()),
        sa.Column("object_text", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("said_at", sa.Integer(), nullable=False),
        sa.Column("said_label", sa.String()),
        sa.Column("is_end", sa.Boolean(), nullable=False),
        sa.Column("start_at", sa.Integer()),
        sa.Column("start_close", sa.Integer()),
        sa.Column("start_label", sa.String()),
        sa.Column("to_at", sa.Integer()),
        sa.Column("to_close", sa.Integer()),
        sa.Column("to_label", sa.String()),
        sa.Column("still", sa.Boolean(), nullable=False),
        sa.Column("source_id", sa.Integer()),
        sa.Column("note_id", sa.Integer()),
        sa.Column("passage_id", sa.Integer()),
        sa.Column("place", sa.String()),
        sa.Column("line", sa.Integer()),
        sa.Column("quote", sa.String()),
        sa.Column("digest", sa.Integer()),
        sa.Column("model", sa.String()),
        sa.Column("prompt_version", sa.Integer()),
        sa.ForeignKeyConstraint(["note_id"], ["entity.id"]),
        sa.ForeignKeyConstraint(["object_id"], ["entity.id"]),
        sa.ForeignKeyConstraint(["passage_id"], ["passage.id"]),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.ForeignKeyConstraint(["source_id"], ["source.id"]),
        sa.ForeignKeyConstraint(["subject_id"], ["entity.id"]),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_claim_digest", "claim", ["digest"], sqlite_where=sa.text("digest IS NOT NULL AND note_id IS NULL")
    )
    op.create_index("ix_claim_key", "claim", ["subject_id", "relation"])
    op.create_index("ix_claim_note_id", "claim", ["note_id"], sqlite_where=sa.text("note_id IS NOT NULL"))
    op.create_index(
        "ix_claim_object_id", "claim", ["object_id"], sqlite_where=sa.text("object_id IS NOT NULL")
    )
    op.create_index(
        "ix_claim_passage_id", "claim", ["passage_id"], sqlite_where=sa.text("passage_id IS NOT NULL")
    )
    op.create_index("ix_claim_run_id", "claim", ["run_id"])
    op.create_table(
        "reading",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("passage_id", sa.Integer(), nullable=False),
        sa.Column("outcome", sa.String(), nullable=False),
        sa.Column("start", sa.Integer()),
        sa.Column("stop", sa.Integer()),
        sa.ForeignKeyConstraint(["passage_id"], ["passage.id"]),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_reading_passage_id", "reading", ["passage_id"])
    op.create_table(
        "tombstone",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("erasure_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("digest", sa.Integer(), nullable=False),
        sa.Column("words", sa.Integer()),
        sa.Column("hint", sa.Integer()),
        sa.ForeignKeyConstraint(["erasure_id"], ["erasure.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "twin",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("passage_id", sa.Integer(), nullable=False),
        sa.Column("space", sa.String(), nullable=False),
        sa.Column("message_key", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Integer(), nullable=False),
        sa.Column("replaced_id", sa.Integer()),
        sa.ForeignKeyConstraint(["passage_id"], ["passage.id"]),
        sa.ForeignKeyConstraint(["replaced_id"], ["passage.id"]),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_twin_message_key", "twin", ["message_key"])
    op.create_index("ix_twin_passage_id", "twin", ["passage_id"])
    op.create_table(
        "conflict",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("space", sa.String(), nullable=False),
        sa.Column("subject_id", sa.Integer(), nullable=False),
        sa.Column("relation", sa.String(), nullable=False),
        sa.Column("claim_id", sa.Integer(), nullable=False),
        sa.Column("winner_id", sa.Integer(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["claim_id"], ["claim.id"]),
        sa.ForeignKeyConstraint(["subject_id"], ["entity.id"]),
        sa.ForeignKeyConstraint(["winner_id"], ["claim.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_conflict_claim_id", "conflict", ["claim_id"])
    op.create_index("ix_conflict_key", "conflict", ["subject_id", "relation"])
    op.create_table(
        "decision",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("space", sa.String(), nullable=False),
        sa.Column("claim_id", sa.Integer()),
        sa.Column("passage_id", sa.Integer()),
        sa.Column("entity_id", sa.Integer()),
        sa.Column("other_id", sa.Integer()),
        sa.Column("undone_run_id", sa.Integer()),
        sa.Column("at", sa.Integer()),
        sa.Column("at_label", sa.String()),
        sa.Column("until", sa.Integer()),
        sa.ForeignKeyConstraint(["claim_id"], ["claim.id"]),
        sa.ForeignKeyConstraint(["entity_id"], ["entity.id"]),
        sa.ForeignKeyConstraint(["other_id"], ["entity.id"]),
        sa.ForeignKeyConstraint(["passage_id"], ["passage.id"]),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.ForeignKeyConstraint(["undone_run_id"], ["run.id"]),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_decision_claim_id", "decision", ["claim_id"], sqlite_where=sa.text("claim_id IS NOT NULL")
    )
    op.create_index(
        "ix_decision_entity_id", "decision", ["entity_id"], sqlite_where=sa.text("entity_id IS NOT NULL")
    )
    op.create_index(
        "ix_decision_passage_id", "decision", ["passage_id"], sqlite_where=sa.text("passage_id IS NOT NULL")
    )
    op.create_index("ix_decision_run_id", "decision", ["run_id"])
    op.create_index(
        "ix_decision_undone_run_id",
        "decision",
        ["undone_run_id"],
        sqlite_where=sa.text("undone_run_id IS NOT NULL"),
    )
    op.create_table(
        "premise",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("claim_id", sa.Integer(), nullable=False),
        sa.Column("on_claim_id", sa.Integer()),
        sa.Column("on_passage_id", sa.Integer()),
        sa.ForeignKeyConstraint(["claim_id"], ["claim.id"]),
        sa.ForeignKeyConstraint(["on_claim_id"], ["claim.id"]),
        sa.ForeignKeyConstraint(["on_passage_id"], ["passage.id"]),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_premise_claim_id", "premise", ["claim_id"])
    op.create_index(
        "ix_premise_on_claim_id", "premise", ["on_claim_id"], sqlite_where=sa.text("on_claim_id IS NOT NULL")
    )
    op.create_index(
        "ix_premise_on_passage_id",
        "premise",
        ["on_passage_id"],
        sqlite_where=sa.text("on_passage_id IS NOT NULL"),
    )
    op.create_table(
        "support",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("recorded_at", sa.Integer(), nullable=False),
        sa.Column("replaced_at", sa.Integer()),
        sa.Column("fact_id", sa.Integer(), nullable=False),
        sa.Column("claim_id", sa.Integer(), nullable=False),
        sa.Column("holds", sa.Boolean(), nullable=False),
        sa.Column("starts", sa.String()),
        sa.Column("stops", sa.String()),
        sa.ForeignKeyConstraint(["claim_id"], ["claim.id"]),
        sa.ForeignKeyConstraint(["fact_id"], ["fact.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_support_claim_id", "support", ["claim_id"])
    op.create_index("ix_support_fact_id", "support", ["fact_id"])
