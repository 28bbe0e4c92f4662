"""Single numbers that the index keeps about itself."""

from sqlalchemy import Connection, delete, func, insert, select

from sortroom.index.schema import counters, documents

SPENT_IDS = "spent ids"
"""No new document gets an id up to this one, even if the document that had it is gone."""
BEHIND = "behind"
"""Not 0 while the folders may hold scans that a restored index does not know."""
UNSCRUBBED = "unscrubbed"
"""How many erased documents' bytes may still lie in the database's files."""


def read(connection: Connection, name: str) -> int:
    return connection.scalar(select(counters.c.value).where(counters.c.name == name)) or 0


def write(connection: Connection, name: str, value: int) -> None:
    connection.execute(delete(counters).where(counters.c.name == name))
    connection.execute(insert(counters), {"name": name, "value": value})


_LAST = select(
    select(func.max(documents.c.id)).scalar_subquery(),
    select(counters.c.value).where(counters.c.name == SPENT_IDS).scalar_subquery(),
)


def last_id(connection: Connection) -> int:
    """The highest id that any document has had."""
    return max(value or 0 for value in connection.execute(_LAST).one())


def spend_ids(connection: Connection, last: int = 0) -> None:
    write(connection, SPENT_IDS, max(last, last_id(connection)))
