"""A workspace that the first release stored (see record.py) opens whole, and goes on working."""

import json
import tarfile
from pathlib import Path

import psycopg
import pytest
import yaml

from sortroom import Mailroom, operations
from sortroom.index import overview
from sortroom.mailroom import audit
from tests.office import ADA, Office

BANK, AGAIN, STRANGER, NOTES, CORRECTED, STACK, PART, _, SAME_PART, LATE, WAITING, _, CUT = range(1, 14)


@pytest.fixture(params=["sqlite", "postgresql"])
def office(request, tmp_path):
    office = Office(tmp_path / "office")
    with tarfile.open(Path(__file__).with_name("0001.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    if request.param == "postgresql":
        with psycopg.connect(url := request.getfixturevalue("postgresql")) as connection:
            connection.execute((tmp_path / "postgresql.sql").read_text())
        (office.root / "sortroom.db").unlink()
        office.configure(**yaml.safe_load((office.root / "config.yaml").read_text()), database=url)
    return office


@pytest.fixture
def room(office):
    with Mailroom(office.root) as opened:
        yield opened


def within(old, new):
    """Whether all that was said before is still said."""
    if isinstance(old, dict):
        return all(within(value, new[key]) for key, value in old.items())
    if isinstance(old, list) and old and isinstance(old[0], dict):
        return all(any(within(each, other) for other in new) for each in old)
    return old == new


def test_every_record_is_whole(office, room, tmp_path):
    released = json.loads((tmp_path / "records.json").read_text())
    assert {r["status"] for r in released} == {
        "filed",
        "review",
        "duplicate",
        "failed",
        "split",
        "waiting",
        "filing",
    }
    for old in released:
        new = json.loads(json.dumps(room.index.describe(old["id"])).replace(f"{office.root}/", ""))
        assert within(old, new), (old, new)
        assert len(new["history"]) == len(old["history"])

    def found(*words, **filters):
        return [document.id for document in room.index.search(*words, **filters)]

    assert found("4711") == found(findings={"order": "4711"}) == [BANK]
    assert found("2024-12-24") == found(findings={"document_date": "2024-12-24"}) == [CORRECTED]
    assert found("2024-03-11") == found(findings={"document_date": "2024-03-11"}) == []
    assert [(link.kind, link.target_id, link.pages) for link in room.index.links(SAME_PART)] == [
        ("first_copy", PART, None),
        ("stack", STACK, [3]),
    ]
    assert [arrival.name for id in (BANK, PART) for arrival in room.index.arrivals(id)] == ["bank.tif"]


def test_the_work_that_waited_is_finished(office, room):
    assert overview.backlog(room.index)["actions"] > 0
    room.index.document(WAITING).path.unlink()  # its pages are known from the stack's reason
    with room.index.database.write() as connection:  # the recorded back-off has long run out
        connection.exec_driver_sql("UPDATE chores SET due_at = '2000-01-01 00:00:00'")
    (office.root / "told").mkdir()

    office.run("run", "--once")

    assert room.index.counts() == {"filed": 6, "review": 2, "duplicate": 2, "failed": 1, "split": 2}
    assert room.index.document(WAITING).document_date == "2024-06-17"
    assert set(map(int, (office.root / "told/ids").read_text().split())) == set(range(1, CUT + 1))
    assert audit.compare(room) == audit.Audit(intact=CUT)
    assert office.files("inbox") == {}


def test_the_history_is_undone_step_by_step_even_after_a_rename(office, room):
    operations.rename_sender(room, ADA, "Northwind Bank", "Northwind")
    steps = [operations.undo(room, ADA, CORRECTED).documents[0] for _ in range(4)]

    assert [(d.department, d.sender, d.document_date) for d in steps] == [
        ("finance", "Northwind", "2024-12-24"),
        ("finance", "Northwind", "2024-11-03"),
        ("finance", "Northwind", "2024-03-11"),
        (None, None, "2024-03-11"),
    ]
    assert steps[-1].path == office.root / "review/corrected.tif"
    assert operations.undo(room, ADA, PART).documents[0].status == "review"
    assert audit.compare(room).altered == []


def test_what_it_stored_can_be_erased(office, room):
    erasure = operations.erase(room, ADA, [BANK, AGAIN])
    assert any("76d4dc5098.png" in note for note in erasure.unreached)
    assert [
        name for name, content in office.files(".").items() if b"4711" in content or b"bank.tif" in content
    ] == []
