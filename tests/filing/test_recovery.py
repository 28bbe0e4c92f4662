"""Staff, backups and clean-ups change the folders and the index behind Sortroom's back."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from sortroom import Mailroom, operations
from sortroom.errors import NotFound
from sortroom.index.schema import chores as chores_table
from sortroom.index.schema import documents
from sortroom.mailroom import audit, chores, intake
from sortroom.routing.evidence import Origin
from tests.office import ADA, eventually, letter, only, scan

STACKS = [{"path": "inbox", "split": {"every": 1}}]


def test_a_path_that_a_record_holds_is_not_given_to_the_next_scan(room, receive, office):
    first = receive(content=b"letter A")
    first.path.rename(office.root / "on a desk.pdf")
    assert receive(content=b"letter B").path.name == "scan-2.pdf"


def test_a_file_that_is_not_the_recorded_one_is_neither_served_nor_moved(room, receive, office):
    first, second = receive(content=b"letter A"), receive(content=b"letter B")
    second.path.replace(first.path)
    with room.index.database.write() as connection:  # as the first release could leave it
        connection.execute(update(documents).values(path="review/scan.pdf"))

    for attempt in (lambda: room.file_of(first), lambda: operations.move(room, ADA, first.id, "legal")):
        with pytest.raises(NotFound, match="taken out or altered"):
            attempt()
    assert audit.compare(room) == audit.Audit(intact=1, taken_out=[first.id])


def test_the_same_bytes_are_filed_again_only_if_their_one_copy_is_gone(room, receive, office):
    first = receive(content=b"letter", sender="Bank")
    operations.set_value(room, ADA, first.id, "document_date", "2020-02-02")
    [moved] = operations.move(room, ADA, first.id, "legal").documents
    (done := moved.path.parent / "done").mkdir()
    moved.path.rename(done / "renamed.pdf")
    assert receive(content=b"letter", sender="Bank").status == "duplicate"

    shutil.rmtree(done)
    again = receive(moved.path.name, content=b"letter", sender="Bank")

    assert (again.id, again.path) == (first.id, moved.path)
    assert office.files("departments") == {"legal/2020-02-02_Bank_scan.pdf": b"letter"}
    assert len(room.index.arrivals(first.id)) == 2


def restore(office):
    for path in office.root.glob("sortroom.db*"):
        path.unlink()
    shutil.copy(office.root / "backup/sortroom.db", office.root)


@pytest.mark.parametrize("loses_private_folder", [False, True])
def test_after_a_restore_newer_scans_come_back_into_the_index(office, loses_private_folder):
    office.configure(settings=only("logo", "timestamp"))
    office.teach("Northwind Bank", "finance")
    office.drop("old.png", scan())
    office.drain()
    office.run("backup", "backup")
    office.run("move", 1, "legal")
    mail = {
        "bank.png": letter("Northwind Bank"),
        "who.png": letter("Halcyon Energy"),
        "notes.txt": b"no scan" * 9,
    }
    for name, content in mail.items():
        office.drop(name, content)
    office.drain()
    (office.root / "departments/legal/memo.txt").write_text("A note that a clerk has left here.")
    restore(office)
    if loses_private_folder:  # else the daemon notices by itself
        shutil.rmtree(office.root / ".sortroom")
        assert len(office.json("verify", "--relink")["recovered"]) == 3

    office.drop("bank again.png", mail["bank.png"])
    office.drain()

    rows = office.rows()
    assert sorted((row["status"], row["department"]) for row in rows) == [
        ("duplicate", None),
        ("failed", None),
        ("filed", "finance"),
        ("filed", "legal"),
        ("review", None),
    ]
    assert [(r["sender"], r["date"]) for r in rows if r["department"] == "finance"] == [
        ("Northwind Bank", "2024-03-14")
    ]
    assert office.json("verify")["unknown"] == [str(office.root / "departments/legal/memo.txt")]
    assert loses_private_folder or rows[1]["id"] == 5


def test_a_scan_that_was_in_mid_move_when_the_index_was_restored_is_found(office):
    office.plain()
    office.drop("a.png", scan())
    office.drain()
    (office.root / "departments/post/a.png").rename(
        office.root / "departments/post/.sortroom-claim-0123456789"
    )
    assert list(office.json("verify", "--relink")["moved"]) == ["1"]
    assert office.files("departments") == {"post/recovered-01234567": scan()}


def test_a_daemon_whose_index_is_deleted_files_nothing_until_it_has_caught_up(office):
    office.plain()
    with office.daemon():
        office.drop("a.png", scan(1))
        office.wait_for(1)
        for path in office.root.glob("sortroom.db*"):
            path.unlink()
        office.drop("b.png", scan(2))
        office.drop("a again.png", scan(1))
        eventually(lambda: "has been deleted or replaced" in office.log)
        assert "deleted or replaced" in office.json("status")["paused"][0]
    assert len(office.files("inbox")) == 2

    office.drain()

    assert office.files("departments/post") == {"a.png": scan(1), "b.png": scan(2)}
    assert [row["status"] for row in office.rows()].count("filed") == 2


def test_deleting_the_private_folder_lets_no_second_daemon_start(office):
    office.plain()
    with office.daemon():
        shutil.rmtree(office.root / ".sortroom")
        assert "already running" in office.run("run", "--once", code=1).stderr


def split_only(office, content):
    with Mailroom(office.root) as room:
        origin = Origin("post.tif", "inbox", "", "2025-01-31")
        intake.take(room, intake.examine(room, office.drop("post.tif", content), origin))


@pytest.mark.parametrize("stack_is_gone", [False, True])
def test_parts_that_are_deleted_while_they_wait_are_cut_again(office, stack_is_gone):
    office.plain(inbox=STACKS)
    split_only(office, stack := scan(0, "TIFF", pages=3))
    shutil.rmtree(office.root / ".sortroom")
    if stack_is_gone:
        (office.root / "originals/post.tif").unlink()
        assert "stack is dropped again" in office.drain()["post-part1.tif"]["reason"]
        office.drop("post.tif", stack)

    office.drain()

    assert [row["status"] for row in office.rows()] == ["split", "filed", "filed", "filed"]
    assert len(set(office.files("departments").values())) == 3
    assert (office.files("originals"), office.files(".sortroom/parts")) == ({"post.tif": stack}, {})


def test_parts_that_waited_when_the_index_was_lost_go_to_review(office):
    office.plain(inbox=STACKS, rules=[])
    split_only(office, scan(0, "TIFF", pages=3))
    for path in office.root.glob("sortroom.db*"):
        path.unlink()
    office.drain()
    assert sorted(row["status"] for row in office.rows()) == ["review", "review", "review", "split"]


def test_a_stack_whose_parts_do_not_fit_leaves_none_behind_and_holds_up_no_letter(office, mount):
    office.plain(inbox=["inbox", {"path": "stacks", "split": {"every": 1}}])
    mount(parts := office.root / ".sortroom/parts", "size=1100k")
    stack = office.drop("post.tif", scan(0, "TIFF", pages=12), office.root / "stacks")
    with office.daemon():
        eventually(lambda: "No space left" in office.log)
        office.drop("a.png", scan())
        office.wait_for(1)
        eventually(lambda: not any(parts.iterdir()))
        assert stack.exists()
        mount(parts, "remount,size=4m")
        eventually(lambda: len(office.files("departments")) == 13 and not stack.exists())


def test_work_queued_while_the_clock_was_ahead_is_due_now(room, receive):
    receive(), receive(), receive()
    now, c = datetime.now(UTC), chores_table.c
    times = [(0, timedelta(minutes=20)), (3, timedelta(days=400)), (3, timedelta(minutes=20))]
    with room.index.database.write() as connection:
        for id, (attempts, ahead) in enumerate(times, 1):
            connection.execute(
                update(chores_table).where(c.document_id == id).values(attempts=attempts, due_at=now + ahead)
            )
    assert [chore.document for chore in chores.due(room, (), 9)] == [1, 2]


def test_a_move_in_another_time_zone_keeps_the_day_of_arrival(office):
    office.plain(path="{{ date }}")
    office.drop("a.png", scan())
    office.environment["TZ"] = "<+14>-14"
    day = office.drain()["a.png"]["date"]
    office.environment["TZ"] = "<-12>+12"
    assert office.json("move", 1, "legal")[0]["path"].endswith(f"legal/{day}-arrived.png")


def test_folders_in_the_inbox_stay_since_scanners_and_rules_name_them(office):
    office.plain()
    office.drop("north/urgent/a.png", scan())
    office.drain()
    assert (office.inbox / "north/urgent").is_dir()
