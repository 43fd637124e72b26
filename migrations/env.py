"""Runs the revisions on the connection that `graphmem.store.migrate` passes in, inside its transaction."""

from alembic import context

from graphmem.store.tables import Table


def is_declared(name: str | None, kind: str, _parents: object) -> bool:
    """The search indexes are virtual tables, which SQLModel does not describe."""
    return kind != "table" or "_search" not in (name or "")


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Table.metadata,
    include_name=is_declared,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
