"""The folder that keeps a searchable copy of every filed scan."""

import io
import itertools
import os
import shutil
import struct

import pytest
from PIL import Image

from sortroom import ConfigError, Mailroom, operations
from sortroom.index.documents import FileRole
from sortroom.mailroom import chores, copies
from sortroom.posix import Rights
from tests.filing.test_crashes import killed_at
from tests.filing.test_rights import GROUP, rights
from tests.office import ADA, encoded, eventually, letter
from tests.searchable import viewers

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")


def blank(seed=0, kind="PNG"):
    """A page that takes no time to read."""
    return encoded(Image.new("L", (100 + seed, 140), "white"), kind)


@pytest.fixture
def filed(office):
    """With one scan and its copy."""
    office.plain(searchable="copies")
    office.drop("a.png", blank())
    office.drain()
    return office


def listed(office, folder="copies"):
    return sorted(office.files(folder))


def test_a_filed_scan_gets_a_copy_that_follows_it_until_it_is_erased(office):
    office.plain(searchable="copies", path="{{ sender }}/{{ name }}")
    office.drop("a.png", content := letter(None, body="The mortgage is repaid."))
    steps = [
        (("move", 1, "legal"), ["legal/a.pdf"]),
        (("set", 1, "sender", "Bank"), ["legal/Bank/a.pdf"]),
        (("delete", 1), []),
        (("undo",), ["legal/Bank/a.pdf"]),
    ]
    with office.daemon():
        eventually(lambda: listed(office) == ["post/a.pdf"])
        for command, expected in steps:
            office.run(*command)
            eventually(lambda: not office.rows("SELECT * FROM chores"))
            assert listed(office) == expected
        assert "The mortgage is repaid." in viewers.text(office.root / "copies/legal/Bank/a.pdf")
        assert office.files("departments") == {"legal/Bank/a.png": content}
        office.run("delete", 1, "--erase", "--yes")
        assert (listed(office), list((office.root / "copies/legal").iterdir())) == ([], [])


def test_a_copy_leaves_the_old_department_at_once_with_no_daemon(filed):
    filed.run("move", 1, "legal")
    assert listed(filed) == []
    filed.drain()
    assert listed(filed) == ["legal/a.pdf"]


def test_a_copy_gains_the_words_of_a_new_reading(office):
    office.plain(searchable="copies")
    office.drop("a.png", letter(None, body="The mortgage is repaid."))
    office.drain()
    before = office.files("copies")
    office.plain(searchable="copies", settings={"text": {"engine": "ppocr"}})
    office.run("reanalyze", "--analyzer", "text")
    office.drain()
    assert listed(office) == ["post/a.pdf"]
    assert office.files("copies") != before
    assert "mortgage" in viewers.text(office.root / "copies/post/a.pdf")


def test_switching_it_on_moving_it_or_emptying_it_gives_every_filed_scan_its_copy(office):
    office.plain()
    for name, content in {"a.png": blank(), "a.tif": blank(1, "TIFF"), "b.pdf": b"%PDF-1.4 no"}.items():
        office.drop(name, content)
    office.drain()
    both = ["post/a-2.pdf", "post/a.pdf"]
    for folder in ("copies", "elsewhere"):
        office.plain(searchable=folder)
        office.drain()
        assert listed(office, folder) == both
    assert listed(office) == []
    shutil.rmtree(office.root / "elsewhere/post")
    office.drain()
    assert listed(office, "elsewhere") == both


def test_copies_are_queued_once_and_behind_new_mail(room, receive, office):
    def queued():
        with Mailroom(room.config.model_copy(update={"searchable": office.root / "copies"})) as switched_on:
            copies.queue_missing(switched_on)
        return [(chore.document, chore.action) for chore in chores.due(room, (), 9)]

    receive(sender="Bank", content=blank())
    chores.do(room, chores.due(room, (), 1)[0], room.workers, [])
    assert queued() == [(1, copies.CHORE)]
    receive(sender="Bank")
    assert queued() == [(2, None), (1, copies.CHORE)]


def test_files_that_are_not_our_copies_are_neither_overwritten_nor_deleted(filed):
    (filed.root / "copies/post/a.pdf").write_bytes(b"annotated")
    (filed.root / "copies/post/b.pdf").write_bytes(b"somebody's own")
    filed.drop("b.png", blank(1))
    filed.drain()
    assert listed(filed) == ["post/a.pdf", "post/b-2.pdf", "post/b.pdf"]

    assert "copies/post/a.pdf" in filed.run("delete", 1, 2, "--erase", "--yes").stdout
    assert filed.files("copies") == {"post/a.pdf": b"annotated", "post/b.pdf": b"somebody's own"}


def test_relinking_moves_the_copy_and_adopts_none(filed):
    (filed.root / "departments/legal").mkdir()
    (filed.root / "departments/post/a.png").rename(filed.root / "departments/legal/b.png")
    shutil.copy(filed.root / "copies/post/a.pdf", filed.root / "departments/post")

    assert filed.json("verify", "--relink")["recovered"] == {}
    assert len(filed.drain()) == 1
    assert listed(filed) == ["legal/b.pdf"]


def test_a_new_index_takes_over_the_copies_that_are_there(filed):
    before = filed.files("copies")
    for path in filed.root.glob("sortroom.db*"):
        path.unlink()
    filed.drain()
    assert filed.files("copies") == before
    assert [row["role"] for row in filed.rows("SELECT role FROM files")] == ["searchable"]


@pytest.mark.parametrize("then", ["go on", "erase"])
def test_a_kill_at_any_step_leaves_one_whole_copy_and_none_after_erasing(office, monkeypatch, then):
    monkeypatch.setattr(copies, "make", lambda *_: io.BufferedReader(io.BytesIO(b"a whole copy")))
    office.plain(searchable="copies")
    office.drop("a.png", blank())
    office.drain()
    shutil.rmtree(office.root / "copies")
    with Mailroom(office.config) as room:
        copies.follow(room, 1, room.workers)
        with monkeypatch.context() as patch:
            patch.setattr("sortroom.filing.mirror.withdraw", lambda *_: False)
            operations.move(room, ADA, 1, "legal")
    saved = shutil.copytree(office.root, office.root.with_name("saved"))

    for step in itertools.count():
        was_killed = killed_at(step, office.config, lambda room: copies.follow(room, 1, room.workers))
        assert {data for name, data in office.files("copies").items() if "/." not in name} <= {
            b"a whole copy"
        }
        with Mailroom(office.config) as room:
            if then == "erase":
                operations.erase(room, ADA, 1)
            copies.follow(room, 1, room.workers)
            expected = {} if then == "erase" else {"legal/a.pdf": b"a whole copy"}
            assert office.files("copies") == expected
            assert len(room.index.files(FileRole.SEARCHABLE)) == len(expected)
        if not was_killed:
            break
        shutil.rmtree(office.root)
        shutil.copytree(saved, office.root)
    assert step > 10


def test_a_copy_and_its_folders_have_the_rights_of_those_they_mirror(office):
    office.plain(searchable="copies", file_mode="640", file_group=GROUP, path="deep/{{ name }}")
    (post := office.root / "departments/post").mkdir(parents=True)
    os.chown(post, -1, GROUP)
    post.chmod(0o2770)
    office.drop("a.png", blank())
    office.drain()
    assert [rights(office.root / "copies" / name) for name in ("post", "post/deep", "post/deep/a.pdf")] == [
        (0o2770, GROUP),
        (0o2750, GROUP),
        (0o640, GROUP),
    ]


def test_closing_a_department_closes_its_copies(filed):
    entries = [(1, 7, -1), (2, 5, 1234), (4, 0, -1), (16, 5, -1), (32, 0, -1)]  # the owner, and one reader
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(filed.root / "departments/post", "system.posix_acl_access", acl)
    except OSError:
        pytest.skip("this file system has no ACLs")
    filed.drain()
    assert Rights.of(filed.root / "copies/post") == Rights.of(filed.root / "departments/post")
    assert rights(filed.root / "copies/post")[0] == 0o750


def test_a_closed_folder_above_a_department_closes_its_copies(filed):
    (filed.root / "departments").chmod(0o711)
    filed.drain()
    assert rights(filed.root / "copies/post")[0] == rights(filed.root / "departments/post")[0]
    (filed.root / "departments").chmod(0o740)
    filed.drain()
    assert rights(filed.root / "copies/post")[0] == 0o700


def test_a_group_that_cannot_be_given_leaves_the_copies_private(office, unprivileged):
    if os.geteuid():
        pytest.skip("only root can make a folder with a group that it is not in")
    office.plain(searchable="copies")
    (post := office.root / "departments/post").mkdir(0o750, parents=True)
    os.chown(post, -1, GROUP)
    office.drop("a.png", blank())
    office.drain()
    assert (listed(office), rights(office.root / "copies/post")[0]) == (["post/a.pdf"], 0o700)


@pytest.mark.parametrize("folder", ["inbox/copies", "departments/copies", "departments", "."])
def test_the_folder_must_lie_apart_from_the_others(office, folder):
    office.plain(searchable=folder)
    with pytest.raises(ConfigError, match="searchable"):
        office.config  # noqa: B018 - loading it is the check


def test_the_doctor_and_the_service_unit_know_the_folder(office, tmp_path):
    office.plain(searchable=str(tmp_path / "copies"))
    assert f"{tmp_path}/copies will be made" in office.run("doctor").stdout
    assert f'ReadWritePaths="-{tmp_path}/copies"' in office.run("service").stdout
