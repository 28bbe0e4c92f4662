"""Who can read what Sortroom writes."""

import os
import sqlite3
import stat
import struct
from contextlib import closing

import pytest

from sortroom import Index
from tests.office import eventually, scan

GROUP = 4321 if os.geteuid() == 0 else os.getgroups()[-1]


def rights(path):
    status = path.stat()
    return stat.S_IMODE(status.st_mode), status.st_gid


def index_files(office):
    return [office.root / f"sortroom.db{ending}" for ending in ("", "-wal", "-shm")]


def test_the_index_and_its_backup_are_private_even_if_they_were_not_before(office):
    office.plain()
    office.drain()
    (office.root / "sortroom.db").chmod(0o644)
    with office.daemon():
        office.run("backup", "copy")
        assert [rights(path)[0] for path in index_files(office)] == [0o600] * 3
    assert [rights(office.root / name)[0] for name in ("copy", "copy/sortroom.db")] == [0o700, 0o600]


def test_a_group_of_analysts_can_be_let_in(office):
    office.plain(database_group=GROUP)
    with office.daemon():
        office.run("backup", "copy")
        assert {rights(path) for path in (*index_files(office), office.root / "copy/sortroom.db")} == {
            (0o640, GROUP)
        }
    assert rights(office.root / "copy") == (0o750, GROUP)
    office.plain(database_group="no such group")
    assert "database_group" in office.run("status", code=2).stderr


def test_opening_the_index_twice_in_one_process_keeps_its_locks(office):
    with Index(office.root) as first:
        first.counts()
        Index(office.root).close()
        office.run("status")  # the last to leave would remove the log
        assert all(path.exists() for path in index_files(office))
    with closing(sqlite3.connect(office.root / "sortroom.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def acl(*entries):
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHI", tag, bits, id) for tag, bits, id in entries)


@pytest.mark.parametrize("has_default", [True, False])
def test_a_filed_scan_has_the_rights_of_any_new_file_in_its_folder(office, has_default):
    nobody = 0xFFFFFFFF
    entries = acl((1, 6, nobody), (4, 0, nobody), (8, 4, 4242), (16, 6, nobody), (32, 0, nobody))
    (post := office.root / "departments/post").mkdir(parents=True)
    office.plain()
    plain, linked = office.drop("plain.png", scan(1)), office.drop("linked.png", scan(2))
    os.link(linked, office.root / "second name")
    if has_default:
        os.setxattr(post, "system.posix_acl_default", entries)
    else:
        os.setxattr(plain, "system.posix_acl_access", entries)
    (post / "new").touch()

    office.drain()

    seen = {
        (rights(path), *(os.getxattr(path, name) for name in os.listxattr(path))) for path in post.iterdir()
    }
    assert (len(seen), len(os.listdir(post))) == (1, 3)


def test_the_desks_secret_never_reaches_systemds_journal(office):
    office.plain(desk={"port": 0})
    assert {"StandardOutput=null", "StandardError=journal"} < set(office.run("service").stdout.splitlines())
    (office.root / "log").touch()
    journal = (office.root / "log").stat()
    office.environment["JOURNAL_STREAM"] = (
        f"{journal.st_dev}:{journal.st_ino}"  # as under a unit made earlier
    )
    with office.daemon():
        eventually(lambda: "Review desk: http" in office.log)
    assert (office.root / ".sortroom/desk.secret").read_text() not in office.log


def test_an_error_does_not_pass_a_names_escape_codes_to_the_terminal(office):
    (office.root / (name := "\x1b]2;notes\x07.txt")).write_text("These are notes, and no scan at all.")
    error = office.run("learn", name, "--sender", "a", "--department", "b", code=1).stderr
    assert ("not a scan" in error, "\x1b" in error) == (True, False)


NFS = """
import fcntl, struct
def flock(descriptor, operation):  # NFS turns it into a lock on all bytes, which needs the matching access
    kind = fcntl.F_WRLCK if operation & fcntl.LOCK_EX else fcntl.F_RDLCK
    command = fcntl.F_OFD_SETLK if operation & fcntl.LOCK_NB else fcntl.F_OFD_SETLKW
    fcntl.fcntl(descriptor, command, struct.pack("hhqqi", kind, 0, 0, 0, 0))
fcntl.flock = flock
"""


def test_locks_work_as_nfs_has_them(office, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NFS)
    office.environment["PYTHONPATH"] = str(tmp_path)
    office.plain()
    office.drop("a.png", scan())
    with office.daemon():
        assert office.wait_for(1)[0]["status"] == "filed"
        assert office.json("status")["running"]
        assert "already running" in office.run("run", "--once", code=1).stderr
