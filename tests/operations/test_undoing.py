"""Changes: who made them, what they covered, and taking them back."""

import pytest

from sortroom import User, operations
from sortroom.errors import SortroomError
from tests.office import ADA, eventually, letter, only, scan


def test_a_move_of_several_is_one_change_that_names_its_user(room, receive, office):
    ids = [receive(f"{n}.pdf").id for n in range(3)]
    change = operations.move(room, ADA, ids, "legal")
    assert change.summary == f"change {change.id}, ada's move of documents 1, 2, 3"
    assert {(e.actor, e.change_id) for id in ids for e in room.index.history(id)[1:]} == {("ada", change.id)}

    operations.undo(room, ADA, ids[0])
    assert len(office.files("departments")) == 2
    assert operations.undo(room, ADA).summary == change.summary
    assert set(office.files("review")) == {"0.pdf", "1.pdf", "2.pdf"}
    with pytest.raises(SortroomError, match="has been undone"):
        operations.undo(room, ADA, change=change.id)


def test_a_move_with_one_bad_id_moves_nothing(room, receive, office):
    with pytest.raises(SortroomError, match="no document 9"):
        operations.move(room, ADA, [receive().id, 9], "legal")
    assert office.files("departments") == {}
    with pytest.raises(SortroomError, match="nothing to undo"):
        operations.undo(room, ADA)


def test_a_change_that_a_later_one_has_overtaken_is_not_undone_at_all(room, receive, office):
    ids = [receive(f"{n}.pdf").id for n in range(2)]
    ours = operations.move(room, ADA, ids, "legal")
    theirs = operations.move(room, User("bo"), ids[1], "sales")

    for what in ({}, {"document": ids[1], "change": ours.id}):
        with pytest.raises(SortroomError, match=f"document 2 has since had {theirs.summary}"):
            operations.undo(room, ADA, **what)

    assert [room.index.document(id).department for id in ids] == ["legal", "sales"]
    operations.undo(room, ADA, change=theirs.id)
    assert [d.status for d in operations.undo(room, ADA, change=ours.id).documents] == ["review"] * 2


def test_departments_that_differ_in_case_or_a_final_dot_are_one(room, receive, office):
    assert operations.move(room, ADA, receive().id, "Acme Ltd.").new_department == "Acme Ltd"
    assert operations.move(room, ADA, receive().id, "ACME LTD").new_department is None
    receive(sender="Bank", department="acme ltd.")
    assert (
        room.departments() == [path.name for path in (office.root / "departments").iterdir()] == ["Acme Ltd"]
    )
    assert room.index.counts("department") == {"Acme Ltd": 3}
    assert len(room.index.search(department="acme ltd.")) == 3


def test_commands_say_what_they_made_and_what_they_took_back(office):
    office.plain()
    office.drop("a.png", scan(1)), office.drop("b.png", scan(2))
    office.drain()
    assert "finnace is a new department" in office.run("move", 1, 2, "finnace").stdout
    assert "move of documents 1, 2." in office.run("undo").stdout.splitlines()[-1]
    assert set(office.files("departments")) == {"post/a.png", "post/b.png"}


@pytest.mark.parametrize("door", ["command line", "desk"])
def test_undo_takes_back_a_whole_lesson_with_the_scans_that_it_filed(office, serve, door):
    office.configure(settings=only("logo"), desk={"port": 0})
    for seed in range(4):
        office.drop(f"{seed}.png", letter("Halcyon Energy", seed=seed))
    source = office.drain()["0.png"]["id"]

    def teach():
        if door == "desk":
            wanted = {"sender": "Halcyon", "department": "power"}
            return client.post(f"/api/documents/{source}/teach", json=wanted).json()
        return office.json("learn", "review/0.png", "--sender", "Halcyon", "--department", "power")

    with serve(office) as (_, client):  # the daemon works through the same pile
        lesson = teach()
        assert (len(lesson["filed"]), lesson["new_department"]) == (4, "power")

        if door == "desk":
            assert (
                "lesson on Halcyon" in client.post(f"/api/changes/{lesson['change']}/undo").json()["summary"]
            )
        else:
            assert "lesson on Halcyon" in office.run("undo", source).stdout

        eventually(lambda: not office.rows("SELECT * FROM chores"))
        assert (office.files("departments"), office.files("logos"), len(office.files("review"))) == (
            {},
            {},
            4,
        )
        assert {row["sender"] for row in office.rows()} == {None}
        assert len(teach()["filed"]) == 4
