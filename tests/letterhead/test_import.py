"""An archive that is already sorted is indexed where it lies, and teaches its senders."""

from itertools import islice

import pytest

from sortroom import SortroomError, operations
from tests.letterhead.mail import BIRCH, QUILL, TARN, invoice
from tests.office import ADA, only

FILES = {
    **{f"facilities/Birchwood/{year}/{n}.pdf": BIRCH for year in (2023, 2024) for n in "ab"},
    **{f"office/2024/{n}.pdf": QUILL for n in "abc"},
    "office/2024/stray.pdf": BIRCH,
    "loose.pdf": TARN,
}


@pytest.fixture
def archive(office):
    office.configure(settings=only("logo", "letterhead", "imprint", "text"))
    for name, head in FILES.items():
        office.drop(name, invoice(head), office.root / "archive")
    office.drop("office/notes.txt", b"not a scan", office.root / "archive")
    return office.root / "archive"


def test_an_archive_is_indexed_learnt_and_left_as_it_is(office, archive):
    before = office.files("archive")
    planned = office.json("import", archive, "--dry-run")
    assert (office.rows(), office.files("logos")) == ([], {})

    done = office.json("import", archive)

    assert done == planned
    assert (done["indexed"], done["senders"]) == (8, {"Birchwood": "facilities", QUILL[0]: "office"})
    assert done["misplaced"] == {
        f"{archive}/office/2024/stray.pdf": "it looks like the mail in facilities/Birchwood"
    }
    assert set(done["skipped"]) == {f"{archive}/loose.pdf", f"{archive}/office/notes.txt"}
    assert len(office.json("search", "kiln", "--sender", "Birchwood")) == 4
    office.drop("a.pdf", invoice(BIRCH)), office.drop("b.pdf", invoice(QUILL))
    office.drop("again.pdf", before["office/2024/a.pdf"])
    office.run("run", "--once"), office.run("reanalyze", "--move")
    rows = office.drain()
    assert [rows[name]["department"] for name in ("a.pdf", "b.pdf")] == ["facilities", "office"]
    assert rows["again.pdf"]["status"] == "duplicate"
    assert office.files("archive") == before


def test_an_interrupted_import_is_taken_up_again(clerk, archive):
    def interrupted(steps, total):
        yield from islice(steps, 4)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        operations.import_archive(clerk.room, ADA, archive, reading=interrupted)
    before = len(clerk.office.rows())

    done = operations.import_archive(clerk.room, ADA, archive)

    assert 0 < before == done.known == 8 - done.indexed
    assert len(done.senders) == 2
    again = operations.import_archive(clerk.room, ADA, archive)
    assert (again.indexed, again.senders, len(clerk.office.rows())) == (0, {}, 8)


def test_the_workspace_itself_is_no_archive(clerk):
    with pytest.raises(SortroomError, match="overlaps"):
        operations.import_archive(clerk.room, ADA, clerk.office.root)
