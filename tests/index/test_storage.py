from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from sortroom import Index, operations
from sortroom.errors import ConfigError, SortroomError, Unavailable
from sortroom.index import copying, overview, recording, schema
from sortroom.index.database import Database
from sortroom.status import By
from tests.office import ADA, scan


def test_the_migrations_build_the_tables_that_the_code_declares(room):
    def is_declared(item, name, kind, reflected, declared):
        return not (name or "").startswith("search")  # the full-text index

    with room.index.database.read() as connection:
        context = MigrationContext.configure(connection, opts={"include_object": is_declared})
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


def test_an_index_from_a_newer_release_is_left_alone(room):
    with room.index.database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SortroomError, match="newer Sortroom"):
        Index(room.config)


def test_times_come_back_in_utc(receive):
    assert abs(receive().received_at - datetime.now(UTC)) < timedelta(minutes=1)


def test_a_document_that_is_moved_before_it_is_indexed_waits_once(room, receive):
    operations.move(room, ADA, receive(sender="Bank").id, "legal")
    assert overview.backlog(room.index) == {"unindexed": 1, "actions": 0}


def test_the_overview_counts_what_was_filed_unaided(room, receive):
    receive(sender="Bank")
    imported = receive(sender="Bank")
    with room.index.database.write() as connection:
        recording.change(connection, imported.id, {"decided_by": By.IMPORT})
    receive()
    operations.move(room, ADA, receive().id, "legal")
    period = overview.recent(room.index)
    assert (period.per_department, period.unaided) == ({"finance": 1, "legal": 1}, pytest.approx(1 / 3))
    assert sum(sum(day.values()) for day in period.per_day.values()) == 3


def test_an_unusable_database_is_named(office):
    (office.root / "sortroom.db").write_bytes(b"not a database" * 100)
    with pytest.raises(Unavailable, match=r"sortroom\.db"):
        Index(office.root)
    office.configure(database="sortroom.db")
    with pytest.raises(ConfigError, match="sqlite:///FILE"):
        Index(office.root)


def test_an_index_is_copied_to_postgresql_and_the_daemon_goes_on_there(office, postgresql):
    office.plain()
    office.drop("first.png", scan(1))
    office.drop("same.png", scan(1))
    office.drain()
    before = [office.json("show", id) for id in (1, 2)]

    office.run("copy-index", postgresql)
    with (
        Index(office.root) as index,
        closing(Database(index.config, postgresql)) as target,
        pytest.raises(SortroomError, match="already holds"),
    ):
        copying.copy(index.database, target)
    office.plain(database=postgresql)
    office.drop("second.png", scan(2))
    office.run("run", "--once")

    assert [office.json("show", id) for id in (1, 2)] == before
    assert [document["id"] for document in office.json("search", "second")] == [3]
