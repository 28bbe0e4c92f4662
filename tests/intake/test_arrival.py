import os
import shutil
import time

import pytest

from sortroom.mailroom import Mailroom
from sortroom_daemon.inbox import listing
from sortroom_daemon.inbox.events import Hints
from sortroom_daemon.service.intake import Intake
from tests.office import eventually, scan

SETTLE = 0.3


def test_files_that_scanners_write_slowly_are_filed_whole(office):
    office.plain(settle_seconds=SETTLE, incomplete_seconds=900)
    kinds = {
        "empty.pdf": "PDF",
        "paused.pdf": "PDF",
        "paused.jpg": "JPEG",
        "paused.png": "PNG",
        "paused.tif": "TIFF",
    }
    kinds |= {"reserved.pdf": "PDF", "reserved.jpg": "JPEG", "open.png": "PNG", "renamed.pdf": "PDF"}
    whole = {name: scan(name, kind) for name, kind in kinds.items()}
    with office.daemon(), (office.inbox / "open.png").open("wb", buffering=0) as held:
        (office.inbox / "empty.pdf").touch()
        for name, content in whole.items():
            half = content[: len(content) // 2]
            if name.startswith(("paused", "reserved")):
                (office.inbox / name).write_bytes(
                    half.ljust(len(content), b"\0") if "reserved" in name else half
                )
        held.write(whole["open.png"])
        (office.inbox / "renamed.pdf.part").write_bytes(whole["renamed.pdf"])
        time.sleep(3 * SETTLE)
        office.drop("witness.png", witness := scan("witness"))
        office.wait_for(1)
        time.sleep(3 * SETTLE)
        assert [row["original_name"] for row in office.rows()] == ["witness.png"]

        held.write(b"the scanner's trailer")
        held.close()
        (office.inbox / "renamed.pdf.part").rename(office.inbox / "renamed.pdf")
        for name in whole.keys() - {"open.png", "renamed.pdf"}:
            with (office.inbox / name).open("r+b") as file:
                file.write(whole[name])
        office.wait_for(len(whole) + 1)

    whole["open.png"] += b"the scanner's trailer"
    assert office.files("departments/post") == {**whole, "witness.png": witness}


def test_a_file_that_grows_page_by_page_is_analysed_again(office):
    office.plain(settle_seconds=3)
    with office.daemon():
        for pages in (1, 2, 3):
            (office.inbox / "job.tif").write_bytes(scan(0, "TIFF", pages))
            time.sleep(1.4)  # long enough for analysis to begin
        assert [row["pages"] for row in office.wait_for(1)] == [3]


def test_only_a_file_that_is_moved_in_does_not_wait_to_settle(office):
    office.plain(settle_seconds=600, incomplete_seconds=900)
    with office.daemon():
        (office.inbox / "written.png").write_bytes(scan(1))
        (office.inbox / "draft.tmp").write_bytes(scan(3))
        (office.inbox / "draft.tmp").rename(office.inbox / "page one.png")
        office.drop("renamed.png", scan(2))
        assert [row["original_name"] for row in office.wait_for(1)] == ["renamed.png"]


def test_a_scanner_may_use_one_name_for_every_job(office):
    office.plain()
    jobs = [scan(seed, "PDF") for seed in range(25)]
    with office.daemon():
        for job in jobs:
            while (office.inbox / "scan.pdf").exists():  # the moment the name is free, in mid-move
                time.sleep(0.0005)
            office.drop("scan.pdf", job)
        office.wait_for(len(jobs))
    assert sorted(office.files("departments").values()) == sorted(jobs)


def test_a_cut_off_file_fails_once_its_time_is_up(office):
    office.plain(incomplete_seconds=900)
    office.drop("cut.pdf", scan(0, "PDF")[:-200])
    assert "stays for the next run" in office.run("run", "--once").stderr
    assert office.rows() == []

    office.plain(incomplete_seconds=1)
    row = office.drain()["cut.pdf"]
    assert (row["status"], "cut off" in row["reason"]) == ("failed", True)


def test_an_inbox_that_vanishes_and_returns_is_watched_again(office):
    office.plain(inbox=["inbox", {"path": "far/away", "name": "fax"}])
    with office.daemon():
        shutil.rmtree(office.inbox)
        eventually(lambda: "cannot be read" in office.log)
        office.drop("fax.png", scan(1), office.root / "far/away")
        office.wait_for(1)
        office.drop("sub/folder/back.png", scan(2))
        rows = office.wait_for(2)
    assert [(row["inbox"], row["subfolder"]) for row in rows] == [("fax", ""), ("inbox", "sub/folder")]


def test_files_are_found_when_no_event_arrives(office, monkeypatch):
    monkeypatch.setattr(
        Hints, "on_any_event", lambda self, event: None
    )  # as on a share, or after an overflow
    office.plain()
    placed = []
    with Mailroom(office.config) as room:
        intake = Intake(room, lambda: None, placed.append)
        intake.step()
        office.drop("a.png", scan())
        eventually(lambda: intake.step() is not None and placed)
        intake.close()
    assert placed[0].status == "filed"


def test_what_is_not_mail_is_left_alone(office):
    office.plain()
    litter = [
        ".hidden.pdf",
        "Thumbs.db",
        "~$draft.pdf",
        "@eaDir/a.png",
        ".stversions/a.png",
        "~syncthing~a.png.tmp",
    ]
    for name in litter:
        office.drop(name, scan(name))
    (office.root / "elsewhere.png").write_bytes(scan())
    (office.inbox / "link.png").symlink_to(office.root / "elsewhere.png")
    (office.inbox / "loop").symlink_to(office.root)
    os.mkfifo(office.inbox / "pipe.pdf")
    before = sorted(os.listdir(office.inbox))

    assert office.drain() == {}
    assert sorted(os.listdir(office.inbox)) == before


@pytest.mark.parametrize("name", ["scan", "a.tmp.pdf", "@home.pdf", "#5.pdf", "department.png"])
def test_names_that_only_resemble_litter_are_mail(name):
    assert listing.is_mail(name)
