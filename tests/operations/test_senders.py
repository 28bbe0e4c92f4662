"""A sender keeps its identity, and any analyzer can name one."""

import shutil

import pytest

from sortroom import Mailroom, operations, senders, specimens
from sortroom.errors import SortroomError
from tests.intake.test_splitting import stack
from tests.office import ADA, letter, only, scan

BY_NAME = """
from sortroom import Analyzer, Finding, hookimpl

class ByName(Analyzer):
    name, provides = "by_name", ("sender",)
    def analyze(self, scan):
        sender, _, department = scan.path.stem.partition("@")
        yield Finding("sender", sender, details={"department": department} if department else {})

@hookimpl
def sortroom_analyzers():
    return [ByName]
"""


def test_a_rename_survives_undo_even_when_another_sender_takes_the_old_name(room, receive):
    operations.add_sender(room, ADA, "Bank", "finance")
    id, identity = receive(sender="Bank").id, room.directory.require("Bank").id
    operations.move(room, ADA, id, "legal", "Shop")
    operations.rename_sender(room, ADA, "bank", "Northwind")
    operations.add_sender(room, ADA, "Bank", "post")

    [undone] = operations.undo(room, ADA, id).documents

    assert (undone.sender, undone.department) == ("Northwind", "finance")
    assert [d.id for d in room.index.search(findings={"sender": "Northwind"})] == [id]
    assert room.directory.require("Northwind").id == identity != room.directory.require("Bank").id


def test_a_rename_and_a_move_are_undone_unless_overtaken(room):
    operations.add_sender(room, ADA, "Bank", "finance")
    first = operations.rename_sender(room, ADA, "Bank", "Northwind")
    operations.rename_sender(room, ADA, "Northwind", "North")
    assert operations.move_sender(room, ADA, "North", "legal").new_department == "legal"
    with pytest.raises(SortroomError, match="changed again since"):
        operations.undo(room, ADA, change=first.id)

    for _ in range(3):
        operations.undo(room, ADA)

    assert [(s.name, s.department) for s in room.directory.senders] == [("Bank", "finance")]


def test_merged_senders_have_one_folder_and_one_name(room, receive, office):
    office.teach("Bank", "finance"), office.teach("Northwind", "finance")
    id = receive(sender="Bank").id
    change = operations.rename_sender(room, ADA, "Bank", "northwind")

    assert set(office.files("logos")) == {
        f"finance/Northwind/{n}" for n in ("logo.png", "logo-2.png", "sender.json")
    }
    assert (room.index.document(id).sender, room.directory.spelled("Bank")) == ("Northwind", "Northwind")
    with pytest.raises(SortroomError, match="is final"):
        operations.undo(room, ADA, change=change.id)


def test_folders_can_be_renamed_copied_and_emptied_in_a_file_manager(room, receive, office):
    office.teach("Bank", "finance")
    id, logos = receive(sender="Bank").id, office.root / "logos"
    (logos / "finance/Bank").rename(logos / "finance/Northwind")
    with Mailroom(room.config) as later, later.turn():
        assert later.index.document(id).sender == "Northwind"

    shutil.copytree(logos / "finance/Northwind", logos / "finance/A copy")
    (logos / "legal/Northwind").mkdir(parents=True)
    (logos / "finance/Northwind/logo.png").rename(logos / "legal/Northwind/logo.png")
    (logos / "finance/New folder").mkdir()

    directory = senders.read(logos)
    assert [(s.name, s.departments) for s in directory.senders] == [
        ("A copy", ["finance"]),
        ("Northwind", ["legal"]),
    ]
    assert directory.require("Bank").name == "Northwind"


def test_a_rule_follows_a_renamed_sender_and_doctor_names_one_that_does_not_exist(office):
    rules = [{"when": {"sender": name}, "department": "ruled"} for name in ("Northwind Bank", "Nothwind")]
    office.configure(settings=only("logo"), rules=rules)
    office.teach("Northwind Bank", "finance")
    office.run("senders", "rename", "Northwind Bank", "Northwind")
    office.drop("a.png", letter("Northwind Bank"))

    row = office.drain()["a.png"]

    assert (row["sender"], row["department"]) == ("Northwind", "ruled")
    checks = [check for check in office.json("doctor", code=1) if check["subject"] == "rules"]
    assert [(check["level"], "'Nothwind'" in check["finding"]) for check in checks] == [
        ("note", False),
        ("FAIL", True),
    ]


def test_a_plugin_names_senders_without_the_logo_analyzer(office):
    office.configure(settings=only())
    office.plugin("by_name", BY_NAME)
    office.run("senders", "add", "Court", "legal")
    for name in ("COURT@post.png", "Shop@sales.png", "Nobody.png"):
        office.drop(name, scan(name))
    assert {(row["sender"], row["department"]) for row in office.drain().values()} == {
        ("Court", "legal"),
        ("Shop", "sales"),
        ("Nobody", None),
    }


def test_when_a_plugin_and_the_logo_disagree_a_person_decides(office):
    office.configure(settings=only("logo"))
    office.plugin("by_name", BY_NAME)
    office.teach("Northwind Bank", "finance")
    for name in ("Shop@sales.png", "northwind bank.png"):
        office.drop(name, letter("Northwind Bank", seed=name))
    rows = office.drain()
    doubted = rows["Shop@sales.png"]
    assert (rows["northwind bank.png"]["status"], doubted["status"]) == ("filed", "review")
    assert all(word in doubted["reason"] for word in ("by_name", "Shop", "logo", "Northwind Bank"))

    office.run("set", doubted["id"], "sender", "Northwind Bank")
    assert office.json("retry", doubted["id"])[0]["department"] == "finance"


def test_a_file_with_two_senders_letters_goes_to_review_unless_its_inbox_decides(office):
    rules = [
        {"when": {"subfolder": "hr"}, "department": "hr"},
        {"when": {"sender": {}}, "department": "post"},
    ]
    office.configure(settings=only("logo"), rules=rules)
    office.teach("Northwind Bank", "finance"), office.teach("Alder Insurance", "hr")
    pages = [specimens.letter(name) for name in ("Northwind Bank", None, None, None, "Alder Insurance")]
    office.drop("mixed.pdf", stack(pages))
    office.drop("hr/file.pdf", stack(pages[::-1]))

    rows = office.drain()

    assert (rows["mixed.pdf"]["status"], rows["file.pdf"]["department"]) == ("review", "hr")
    assert rows["mixed.pdf"]["reason"].endswith("Northwind Bank, but page 5 is from Alder Insurance")
