import shutil

import pytest
from sqlalchemy import delete, exc, update

from sortroom import Index, operations
from sortroom.errors import SortroomError
from sortroom.index.schema import history
from sortroom.mailroom import audit, backups
from tests.office import ADA, scan
from tests.pages.files import locked_pdf


def test_moves_and_dates_are_undone_one_by_one(room, receive, office):
    id = receive("a.pdf", sender="Bank", date="2024-03-04").id
    operations.move(room, ADA, id, "legal")
    operations.set_value(room, ADA, id, "document_date", "2024-04-03")
    places = [list(office.files("departments"))]
    for _ in range(3):
        operations.undo(room, ADA, id)
        places.append(list(office.files("departments")))

    assert places == [
        ["legal/2024-04-03_Bank_a.pdf"],
        ["legal/2024-03-04_Bank_a.pdf"],
        ["finance/2024-03-04_Bank_a.pdf"],
        [],
    ]
    assert list(office.files("review")) == ["a.pdf"]
    assert room.index.document(id).document_date == "2024-03-04"
    assert [event.event for event in room.index.history(id)] == ["filed", "moved", "dated", *["undone"] * 3]
    with pytest.raises(SortroomError, match="nothing to undo"):
        operations.undo(room, ADA, id)


@pytest.mark.parametrize("department", ["../outside", "a/b", "", "..", ".hidden", "NUL"])
def test_a_department_must_be_a_plain_folder_name(room, receive, department):
    with pytest.raises(SortroomError, match="cannot be a folder's name"):
        operations.move(room, ADA, receive().id, department)


def test_history_cannot_be_rewritten(room, receive):
    receive()
    for change in (update(history).values(event="other"), delete(history)):
        with pytest.raises(exc.DBAPIError, match="append-only"), room.index.database.write() as connection:
            connection.execute(change)


def test_a_scan_put_back_from_review_is_the_same_document(receive):
    first = receive(content=b"letter")
    first.path.unlink()
    again = receive(content=b"letter", sender="Bank")
    assert (again.id, again.status) == (first.id, "filed")
    assert receive(content=b"letter", sender="Bank").status == "duplicate"


def test_verify_tells_altered_from_taken_out_and_relinks_the_moved(room, receive, office):
    _, altered, taken, moved = (receive(f"{n}.pdf", sender="Bank") for n in range(4))
    altered.path.write_bytes(b"annotated")
    taken.path.unlink()
    (legal := office.root / "departments/legal/2024").mkdir(parents=True)
    moved.path.rename(legal / "renamed.pdf")
    (legal / "own.txt").write_text("a clerk's note")

    found = operations.relink(room, ADA)

    assert found == audit.Audit(
        1, [altered.id], [taken.id], {moved.id: str(legal / "renamed.pdf")}, [str(legal / "own.txt")]
    )
    assert room.index.document(moved.id).department == "legal"
    assert audit.compare(room).intact == 2


def test_a_backup_opens_as_a_workspace(room, receive, office, tmp_path):
    office.teach("Northwind Bank", "finance")
    record = room.index.describe(receive(text="the mortgage", sender="Bank", iban="X1").id)

    backups.backup(room, copy := tmp_path / "backup")

    (copy / "config.yaml").touch()
    with Index(copy) as restored:
        [found] = restored.search("mortgage")
        assert {**restored.describe(found.id), "path": record["path"]} == record
    assert (copy / "logos/finance/Northwind Bank/logo.png").is_file()
    with pytest.raises(SortroomError, match="not empty"):
        backups.backup(room, copy)


def test_corrections_work_from_the_command_line_beside_a_daemon(office):
    office.plain()
    office.drop("locked.pdf", locked_pdf("0123"))
    assert "password" in office.drain()["locked.pdf"]["reason"]
    office.plain(pdf_passwords=["wrong", "0123"])
    with office.daemon():
        assert office.json("retry")[0]["status"] == "filed"
        assert office.json("move", 1, "legal")[0]["department"] == "legal"
        assert office.json("date", 1, "2020-02-29")[0]["date_source"] == "person"
        assert office.json("undo", 1)[0]["date_source"] == "arrival"
        office.run("backup", "copy")
    assert office.json("verify")["intact"] == 1
    assert "no document 7" in office.run("show", 7, code=1).stderr
    (office.root / "departments/legal/locked.pdf").write_bytes(scan())
    assert office.json("verify", code=1)["altered"] == [1]
    shutil.rmtree(office.root / "departments/legal")
    assert "taken out" in office.run("move", 1, "post", code=1).stderr
