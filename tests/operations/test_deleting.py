"""The trash, and erasing for good."""

import sqlite3
from contextlib import closing

import pytest

from sortroom import Index, operations, specimens
from sortroom.errors import NotFound, SortroomError
from sortroom.index import copying
from sortroom.index.database import Database
from sortroom.mailroom import upkeep
from tests.office import ADA, eventually, letter, only, scan


def traces(office, *words):
    """Where any of the words stands in the workspace: in a file, or in a name."""
    found = {str(path): path.read_bytes() if path.is_file() else b"" for path in office.root.rglob("*")}
    return [
        (name, w)
        for name, content in found.items()
        for w in words
        if w in name.lower() or w.encode() in content.lower()
    ]


def test_a_deleted_document_waits_in_the_trash_until_it_is_restored(room, receive, office):
    filed = receive(text="the mortgage", sender="Bank", content=b"letter")

    operations.delete(room, ADA, filed.id)
    assert (office.files("departments"), list(office.files("trash").values())) == ({}, [b"letter"])
    assert room.index.search("mortgage") == room.index.search() == []
    assert [d.id for d in room.index.search("mortgage", status="deleted")] == [filed.id]

    assert operations.undo(room, ADA, filed.id).documents == [filed]
    assert office.files("trash") == {}


def test_a_deleted_scan_that_comes_again_is_filed_and_is_not_restored_beside_itself(room, receive):
    first = receive(sender="Bank", content=b"letter")
    operations.delete(room, ADA, first.id)
    assert receive(sender="Bank", content=b"letter").status == "filed"
    with pytest.raises(SortroomError, match="has come again since, as 2"):
        operations.undo(room, ADA, first.id)


def test_a_record_whose_file_is_gone_is_deleted_and_erased_without_touching_another_file(room, receive):
    document = receive()
    document.path.write_bytes(b"something else")
    assert operations.delete(room, ADA, document.id).documents[0].status == "deleted"
    assert "taken out or altered" in operations.erase(room, ADA, document.id).unreached[0]
    assert document.path.read_bytes() == b"something else"
    with pytest.raises(NotFound):
        room.index.document(document.id)


def test_an_id_is_never_given_again_even_in_a_copy(room, receive, tmp_path):
    receive()
    operations.erase(room, ADA, receive().id)
    assert receive().id == 3
    operations.erase(room, ADA, 3)
    with closing(Database(room.config, f"sqlite:///{tmp_path}/sortroom.db")) as copy:
        copying.copy(room.index.database, copy)
    (tmp_path / "config.yaml").touch()
    with Index(tmp_path) as index:
        assert index.last_id() == 3


def test_erasing_names_the_stack_and_the_copies_that_it_leaves(office):
    office.plain(inbox=[{"path": "inbox", "split": {"every": 1}}])
    page = specimens.letter(None, dpi=60).convert("1")
    page.save(office.inbox / "post.tif", save_all=True, append_images=[page])
    rows = office.drain()
    [part] = [row["id"] for row in rows.values() if row["status"] == "filed"]
    [same] = [row["id"] for row in rows.values() if row["status"] == "duplicate"]
    shown = office.json("show", same)
    assert (shown["original_id"], {(k["kind"], k["target_id"]) for k in shown["links"]}) == (
        part,
        {("stack", 1), ("first_copy", part)},
    )

    said = office.run("delete", part, "--erase", "--yes").stdout

    assert f"Document 1, which is the stack of document {part}" in said
    assert f"Document {same}, which has the same bytes as document {part}" in said
    assert "Backups" in said
    assert office.json("show", same)["original_id"] == 1


def test_after_an_erasure_its_words_and_its_name_are_nowhere_in_the_workspace(office, tmp_path):
    office.configure(settings=only("logo", "text", "timestamp"), path="{{ sender }}/{{ name }}")
    office.drop("quillfeather.png", letter("Zebedee Clinic", body="The diagnosis is xylophobia."))
    for seed in range(3):
        office.drop(f"{seed}.png", letter("Halcyon Energy", seed=seed))
    id = office.drain()["quillfeather.png"]["id"]
    office.run("discover")
    office.run("analyze", "review/quillfeather.png", "--draw")
    office.run("learn", "review/quillfeather.png", "--sender", "Zebedee", "--department", "hr")
    office.run("set", id, "patient", "Wolstenholme")
    office.run("move", id, "legal")
    office.run("delete", id)
    words = ("xylophobia", "quillfeather", "zebedee", "wolstenholme")
    assert {word for _, word in traces(office, *words)} == set(words)

    with office.start("run", log="../log"):
        eventually(lambda: "watching" in (tmp_path / "log").read_text())
        assert [document["id"] for document in office.json("trash")] == [id]
        assert "Erase 1 document for good?" in office.run("trash", "--empty", code=1).stderr
        office.run("trash", "--empty", "--yes")
        assert traces(office, *words) == []

    assert (office.files("evidence"), office.files("logos"), len(office.files("review"))) == ({}, {}, 3)
    assert len(office.json("search", "faithfully")) == 3


def test_a_sample_that_another_scan_gave_too_stays(office):
    office.configure(settings=only("logo"))
    for number, extra in enumerate((b"", bytes(9))):
        office.drop(f"{number}.png", letter("Halcyon Energy") + extra)
    office.drain()
    office.run("learn", "review/0.png", "review/1.png", "--sender", "Halcyon", "--department", "power")
    office.run("delete", 1, "--erase", "--yes")
    assert [len(sender["samples"]) for sender in office.json("senders")] == [1]
    office.run("delete", 2, "--erase", "--yes")
    assert office.json("senders") == []


@pytest.mark.parametrize("room", ["sqlite"], indirect=True)
def test_a_reader_puts_off_the_scrubbing_and_that_is_said(room, receive, office):
    id = receive(text="xylophobia", content=scan()).id
    with closing(sqlite3.connect(office.root / "sortroom.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM documents").fetchall()
        assert any("scrubs them later" in note for note in operations.erase(room, ADA, id).unreached)
    assert upkeep.scrub(room)
    assert traces(office, "xylophobia") == []
