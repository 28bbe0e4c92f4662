"""`sortroom export`, and the download from the desk."""

import sqlite3
import sys
import zlib
from contextlib import closing

import pytest

from tests.office import letter, only, scan
from tests.searchable import viewers


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_originals_are_written_and_nothing_is_overwritten(office, out):
    office.plain(file_mode="600")
    office.drop("a.png", scan(1))
    office.drain()
    out.mkdir()
    (out / "a.png").write_bytes(b"somebody's own")

    assert office.json("export", 1, 1, "--to", out) == [
        {"id": 1, "path": str(out / "a-2.png"), "error": None}
    ]
    assert office.files(out) == {"a.png": b"somebody's own", "a-2.png": scan(1)}
    assert (out / "a-2.png").stat().st_mode & 0o777 == 0o600


def test_each_document_that_cannot_be_exported_is_named_and_the_others_are_written(office, out):
    office.plain()
    for name, content in {"good.png": scan(1), "altered.png": scan(2), "broken.pdf": b"%PDF-1.4 no"}.items():
        office.drop(name, content)
    ids = {name: row["id"] for name, row in office.drain().items()}
    (office.root / "departments/post/altered.png").write_bytes(scan(3))

    errors = office.run("export", *ids.values(), 99, "--to", out, "--searchable", code=1).stderr

    assert list(office.files(out)) == ["good.pdf"]
    assert f"document {ids['altered.png']} has been taken out or altered" in errors
    assert f"Document {ids['broken.pdf']} (broken.pdf) cannot be made searchable" in errors
    assert "There is no document 99" in errors
    assert "altered" in office.run("export", ids["altered.png"], "--to", out, code=1).stderr
    assert list(office.files(out)) == ["good.pdf"]


@pytest.mark.parametrize("folder", ["inbox/new", "link/new", "departments/post"])
def test_a_folder_in_which_exports_would_pass_for_scans_is_refused(office, folder):
    (office.root / "link").symlink_to(office.inbox)
    assert "Choose another folder" in office.run("export", 1, "--to", folder, code=1).stderr
    assert not (office.root / folder).exists()


@pytest.mark.parametrize("analyzers", [["text"], []], ids=["read when indexed", "read by the first export"])
def test_a_page_is_read_only_once(office, out, analyzers):
    office.plain(settings=only(*analyzers))
    office.drop("a.png", content := letter(None, body="The mortgage is repaid."))
    office.drain()
    if not analyzers:
        office.run("export", 1, "--to", out, "--searchable")
        assert "The mortgage is repaid." in viewers.text(out / "a.pdf")
        (out / "a.pdf").unlink()
    with closing(sqlite3.connect(office.root / "sortroom.db")) as database, database:
        notes = zlib.decompress(database.execute("SELECT data FROM readings").fetchone()[0])
        database.execute("UPDATE readings SET data = ?", [zlib.compress(notes.replace(b"mortg", b"carri"))])

    office.run("export", 1, "--to", out, "--searchable")

    assert "The carriage is repaid." in viewers.text(out / "a.pdf")
    assert office.files("departments") == {"post/a.png": content}


def test_the_command_loads_no_image_library(office, out):
    office.plain()
    office.drop("a.png", scan())
    office.drain()
    office.prefix = [sys.executable, "-X", "importtime"]
    lines = office.run("export", 1, "--to", out, "--searchable").stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "sortroom.operations.exporting" in loaded
    assert loaded.isdisjoint({"numpy", "PIL", "pikepdf", "pypdfium2", "cv2"})


def test_the_api_serves_a_searchable_copy(office, serve, tmp_path):
    office.plain(desk={"port": 0})
    office.drop("Grüße.png", letter(None, body="The mortgage is repaid."))
    with serve(office) as (_, client):
        office.wait_for(1)
        answer = client.get("/api/documents/1/searchable")
        assert client.get("/api/documents/2/searchable").status_code == 404
    (tmp_path / "copy.pdf").write_bytes(answer.content)
    assert "The mortgage is repaid." in viewers.text(tmp_path / "copy.pdf")
    assert answer.headers["content-disposition"] == "attachment; filename*=utf-8''Gr%C3%BC%C3%9Fe.pdf"
