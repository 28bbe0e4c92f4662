"""Scanners that go on with a file after Sortroom has taken it."""

import os
from datetime import timedelta

import pytest

from sortroom import Mailroom, operations
from sortroom.filing import keeping
from sortroom.mailroom import upkeep
from tests.office import ADA, eventually, scan
from tests.pages.files import text_pdf
from tests.servers import lacking

PAGES = [[f"This is page {number} of the letter"] for number in (1, 2, 3)]


@pytest.fixture(autouse=True)
def plain(office):
    office.plain()


def test_a_letter_that_is_saved_again_after_each_page_ends_as_one_document(office):
    saves = [text_pdf(*PAGES[:count]) for count in (1, 2, 3)]
    with office.daemon():
        (office.inbox / "job.pdf").write_bytes(saves[0])
        office.wait_for(1)
        (office.inbox / "job.pdf").write_bytes(saves[1])
        office.wait_for(2)
        (office.inbox / "job.tmp").write_bytes(saves[2])
        (office.inbox / "job.tmp").rename(office.inbox / "job.pdf")
        eventually(lambda: office.wait_for(3)[1]["original_id"])

    assert office.files("departments") == {"post/job.pdf": saves[2]}
    assert sorted(office.files("duplicates").values()) == sorted(saves[:2])
    assert [(row["status"], row["original_id"]) for row in office.rows()] == [
        ("duplicate", 2),
        ("duplicate", 3),
        ("filed", None),
    ]


def test_another_letter_behind_the_same_cover_page_is_another_letter(office):
    jobs = [text_pdf(PAGES[0], PAGES[1]), text_pdf(PAGES[0], PAGES[2]), text_pdf(PAGES[0])]
    for job in jobs:
        office.drop("job.pdf", job)
        office.drain()
    assert sorted(office.files("departments").values()) == sorted(jobs)


def test_a_letter_whose_tail_is_appended_too_late_goes_to_review_whole(office):
    head, tail = text_pdf(PAGES[0]), b"9 0 obj\n(the second page, as an update)\nendobj\n%%EOF\n"
    for content in (head, tail):
        with (office.inbox / "job.pdf").open("ab") as file:
            file.write(content)
        office.drain()
    office.run("retry")

    assert office.files("review") == {"job.pdf": head, "job-2.pdf": tail}
    first, second = office.rows()
    assert ("added more" in first["reason"], "rest of document 1" in second["reason"]) == (True, True)


@pytest.mark.parametrize("handling", ["taken out", "moved"])
def test_a_later_save_waits_in_review_if_staff_have_handled_the_earlier(office, handling):
    office.drop("job.pdf", text_pdf(PAGES[0]))
    office.drain()
    if handling == "moved":
        office.run("move", 1, "legal")
    else:
        (office.root / "departments/post/job.pdf").unlink()
    office.drop("job.pdf", text_pdf(*PAGES))
    office.drain()
    assert [row["status"] for row in office.rows()] == ["filed", "review"]
    assert "later save of document 1" in office.rows()[1]["reason"]


def test_the_parts_of_a_stack_that_is_saved_again_are_filed_once(office):
    office.plain(inbox=[{"path": "inbox", "split": {"every": 1}}])
    for count in (2, 3):
        office.drop("job.pdf", text_pdf(*PAGES[:count]))
        office.drain()
    assert set(office.files("departments/post")) == {f"job-part{number}.pdf" for number in (1, 2, 3)}
    assert (len(office.files("originals")), len(office.files("duplicates"))) == (1, 3)


@pytest.fixture
def foreign(office, unprivileged):
    """A file in the inbox that belongs to another user, so that the daemon cannot ask who has it open."""
    if os.geteuid() != 0:
        lacking("only root can give a file to another user")
    with (office.inbox / "job.tif").open("wb", buffering=0) as file:
        os.chown(file.fileno(), 65534, 65534)
        file.write(scan(0, "TIFF"))
        yield file


def test_pages_that_another_users_program_writes_after_the_move_are_not_lost(office, foreign):
    with office.daemon():
        office.wait_for(1)
        foreign.seek(0)
        foreign.write(whole := scan(0, "TIFF", pages=2))
        foreign.close()
        office.wait_for(2)
    assert office.files("departments") == {"post/job.tif": whole}
    assert (office.inbox / ".sortroom-kept").stat().st_mode & 0o077 == 0


def test_a_kept_file_goes_after_its_time_or_with_its_erased_document(office, foreign, monkeypatch):
    other = office.drop("other.png", scan(1))
    os.chown(other, 65534, 65534)
    ids = {name: row["id"] for name, row in office.drain().items()}
    monkeypatch.setattr(keeping.posix, "has_writer", lambda path: None)
    with Mailroom(office.root) as room:
        upkeep.release_sources(room)
        assert len(office.files("inbox")) == 2
        operations.erase(room, ADA, ids["job.tif"])
        assert list(office.files("inbox").values()) == [scan(1)]
        monkeypatch.setattr(keeping, "KEPT_FOR", timedelta(0))
        upkeep.release_sources(room)
    assert (os.listdir(office.inbox), office.files("departments")) == ([], {"post/other.png": scan(1)})


def test_a_file_that_is_still_open_when_its_time_is_up_loses_nothing(office):
    with (office.inbox / "job.tif").open("wb", buffering=0) as scanner:
        scanner.write(first := scan(0, "TIFF"))
        office.drain()
        scanner.seek(0)
        scanner.write(whole := scan(0, "TIFF", pages=2))
        assert office.files("departments") == {"post/job.tif": first}
    office.drain()
    assert (office.files("departments"), office.files("inbox")) == ({"post/job.tif": whole}, {})
