"""Keeping the senders' names in the index the same as those of their folders."""

from sqlalchemy import Connection, case, delete, insert, select, update

from sortroom.findings import OBJECTION
from sortroom.index import recording
from sortroom.index.schema import documents, findings, senders
from sortroom.index.search import as_filter
from sortroom.senders import Directory
from sortroom.words import storable


def _wanted(directory: Directory) -> dict[str, str]:
    return {sender.id: storable(sender.name) for sender in directory.senders}


def _stored(connection: Connection) -> dict[str, str]:
    return {row.id: row.name for row in connection.execute(select(senders))}


def agree(connection: Connection, directory: Directory) -> bool:
    return _stored(connection) == _wanted(directory)


def follow(connection: Connection, directory: Directory) -> None:
    stored, wanted = _stored(connection), _wanted(directory)
    now = {name: wanted[sender.id] for id, name in stored.items() if (sender := directory.by_id(id))}
    if renamed := {old: new for old, new in now.items() if old != new}:
        d, f = documents.c, findings.c
        for id, old in connection.execute(select(d.id, d.sender).where(d.sender.in_(renamed))).all():
            recording.change(connection, id, {"sender": renamed[old]})
        named = (
            f.key.in_(("sender", "sender_suggestion", OBJECTION)),
            f.folded.in_([*map(as_filter, renamed)]),
            f.value.in_(renamed),
        )
        plain = case({old: as_filter(new) for old, new in renamed.items()}, value=f.value)
        connection.execute(
            update(findings).where(*named).values(value=case(renamed, value=f.value), folded=plain)
        )
    connection.execute(
        delete(senders).where(senders.c.id.in_([id for id in stored if stored[id] != wanted.get(id)]))
    )
    if rows := [{"id": id, "name": name} for id, name in wanted.items() if stored.get(id) != name]:
        connection.execute(insert(senders), rows)
