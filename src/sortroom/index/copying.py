"""Copying a whole index into another database."""

from sqlalchemy import func, insert, select

from sortroom.errors import SortroomError
from sortroom.index.database import Database
from sortroom.index.fulltext import indexing
from sortroom.index.schema import documents, metadata

BATCH = 500  # rows, each perhaps with a long text


def copy(source: Database, target: Database) -> int:
    """Copy every row in one transaction, and return the number of documents."""
    count = select(func.count()).select_from(documents)
    with source.read() as reading, target.write() as writing:
        if writing.scalar(count):
            raise SortroomError(f"{target.name} already holds documents. Copy into an empty database.")
        for table in reversed(metadata.sorted_tables):  # a daemon may have noted its senders there
            writing.execute(table.delete())
        links = []  # a document may point to a later one
        for table in metadata.sorted_tables:
            rows = reading.execute(
                select(table).order_by(*table.primary_key), execution_options={"yield_per": BATCH}
            )
            for batch in rows.mappings().partitions(BATCH):
                links += [(row["id"], row["original_id"]) for row in batch if row.get("original_id")]
                writing.execute(
                    insert(table), [{k: v for k, v in row.items() if k != "original_id"} for row in batch]
                )
            if not target.is_sqlite and table.autoincrement_column is not None:
                sequence = func.pg_get_serial_sequence(table.name, "id")
                writing.execute(
                    select(func.setval(sequence, func.coalesce(func.max(table.c.id), 0) + 1, False))
                )
        for document, original in links:
            writing.execute(documents.update().where(documents.c.id == document).values(original_id=original))
        if not target.is_sqlite:
            indexing.rebuild(writing)
            # Until it has statistics, it sorts every match of a common word.
            writing.exec_driver_sql(f"ANALYZE search, {', '.join(metadata.tables)}")
        return writing.execute(count).scalar_one()
