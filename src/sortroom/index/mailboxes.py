"""Which messages have been fetched from each IMAP folder."""

from sqlalchemy import Connection, insert, select, update

from sortroom.index.hints import Unindexed
from sortroom.index.schema import messages

_m = messages.c


def fetched(connection: Connection, mailbox: str, validity: int) -> dict[int, bool]:
    """By UID, whether the server has been told."""
    rows = connection.execute(select(_m.uid, _m.marked).where(_m.mailbox == mailbox, _m.validity == validity))
    return {row.uid: row.marked for row in rows}


def has_bytes(connection: Connection, mailbox: str, sha256: str) -> bool:
    """Under whatever UID."""
    return bool(
        connection.execute(
            select(_m.uid).where(_m.sha256 == sha256, Unindexed(_m.mailbox) == mailbox)
        ).first()
    )


def has_draft(connection: Connection, draft: str) -> bool:
    return bool(connection.execute(select(_m.uid).where(_m.draft == draft)).first())


def add(
    connection: Connection, mailbox: str, validity: int, uid: int, sha256: str, draft: str | None
) -> None:
    row = {"mailbox": mailbox, "validity": validity, "uid": uid, "sha256": sha256, "draft": draft}
    connection.execute(insert(messages), row | {"marked": False})


def mark(connection: Connection, mailbox: str, validity: int, uids: list[int]) -> None:
    these = _m.mailbox == mailbox, _m.validity == validity, _m.uid.in_(uids)
    connection.execute(update(messages).where(*these).values(marked=True))
