"""Each fault pauses, says why, and ends by itself once its cause is gone."""

import os
import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest

from sortroom.names import safe_name
from tests.office import eventually, scan


@pytest.fixture(autouse=True)
def plain(office):
    office.plain()


def pauses_then_resumes(office, why, mend, name="a.png"):
    before, content = len(office.rows()), scan(name)
    office.drop(name, content)
    eventually(lambda: any("paused" in line and why in line for line in office.log.splitlines()))
    assert len(office.rows()) == before
    mend()
    assert [row["status"] for row in office.wait_for(before + 1)] == ["filed"] * (before + 1)
    assert office.files("departments/post")[name] == content
    assert len(office.files("departments")) == before + 1
    assert office.files("inbox") == {}


def test_a_full_disk(office, mount):
    mount(share := office.root / "departments/post")
    (share / ".ballast").write_bytes(bytes(1 << 20))

    def mend():
        assert "No space left" in office.json("status")["paused"][0]
        (share / ".ballast").unlink()

    with office.daemon():
        pauses_then_resumes(office, "No space left", mend)


def test_a_read_only_share(office, mount):
    mount(share := office.root / "departments/post", "size=1m,ro")
    with office.daemon():
        pauses_then_resumes(office, "Read-only", lambda: mount(share, "remount,rw"))


def test_an_unmounted_share_does_not_get_scans_in_its_empty_mount_point(office, mount, tmp_path):
    mount(server := tmp_path / "server")
    (share := office.root / "departments/post").mkdir(parents=True)

    def connect():
        assert os.listdir(share) == []
        subprocess.run(["mount", "--bind", server, share], check=True)

    connect()
    try:
        office.drop("first.png", scan())
        office.drain()
        subprocess.run(["umount", share], check=True)
        with office.daemon():
            pauses_then_resumes(office, "is not mounted", connect)
    finally:
        subprocess.run(["umount", share], capture_output=True)


def test_a_link_to_a_share_that_is_away(office, tmp_path):
    (office.root / "departments").symlink_to(tmp_path / "share")
    with office.daemon():
        pauses_then_resumes(office, "leads nowhere", (tmp_path / "share").mkdir)


def test_a_locked_database(office):
    with (
        office.daemon(),
        closing(sqlite3.connect(office.root / "sortroom.db", isolation_level=None)) as other,
    ):
        other.execute("BEGIN IMMEDIATE")
        pauses_then_resumes(office, "database is locked", other.rollback)


def test_a_reader_does_not_hold_up_the_daemon(office):
    with (
        office.daemon(),
        closing(sqlite3.connect(office.root / "sortroom.db", isolation_level=None)) as reader,
    ):
        reader.execute("BEGIN")
        assert reader.execute("SELECT count(*) FROM documents").fetchone() == (0,)
        office.drop("a.png", scan())
        office.wait_for(1)
    assert "paused" not in office.log


def test_a_source_that_cannot_be_deleted_holds_up_no_other(office, unprivileged):
    office.drop("locked/a.png", scan(1))
    (office.inbox / "locked").chmod(0o555)
    with office.daemon():
        eventually(lambda: "Permission denied" in office.log)
        office.drop("b.png", scan(2))
        assert [row["original_name"] for row in office.wait_for(1)] == ["b.png"]
        assert set(office.files("departments")) == {"post/b.png"}
        (office.inbox / "locked").chmod(0o755)
        assert [row["status"] for row in office.wait_for(2)] == ["filed", "filed"]


def test_odd_names_give_safe_ones_and_never_collide(office):
    names = [
        os.fsdecode(b"caf\xe9.png"),
        os.fsdecode(b"caf\xe8.png"),
        "cafe\u0301.png",
        "x" * 251 + ".png",
        "é" * 125 + ".png",
    ]
    names += ["CON.png", "a:b?.png", "line\nbreak.png", "dots..", "-rf", "sub/caf\u00e9.png"]
    for name in names:
        office.drop(name, scan(ascii(name)))

    office.drain()

    filed = office.files("departments/post")
    assert sorted(filed.values()) == sorted(scan(ascii(name)) for name in names)
    assert all(name == safe_name(name) for name in filed)
    assert {"café.png", "café-2.png", "caf_.png", "caf_-2.png"} < set(filed)
    assert all((office.root / row["path"]).is_file() for row in office.rows())


def test_filed_scans_get_the_configured_mode_and_a_setgid_folders_group(office):
    group = 4321 if os.geteuid() == 0 else os.getgroups()[-1]
    (post := office.root / "departments/post").mkdir(parents=True)
    os.chown(post, -1, group)
    post.chmod(0o2770)
    office.plain(file_mode="640", path="year/{{ name }}")
    office.drop("a.png", scan()).chmod(0o600)

    office.drain()

    file, folder = (post / "year/a.png").stat(), (post / "year").stat()
    assert (stat.S_IMODE(file.st_mode), file.st_gid) == (0o640, group)
    assert (stat.S_IMODE(folder.st_mode), folder.st_gid) == (0o2750, group)
