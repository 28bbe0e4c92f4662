import os
import time

import numpy as np
import pytest
from PIL import Image

from sortroom import Mailroom, SortroomError, open_scan, operations
from sortroom.mailroom import audit, intake, parts, revisiting
from sortroom.routing.evidence import Origin
from tests.office import ADA, encoded


def pages(*shades, kind="PDF"):
    """Each page is known by its shade, and its top left corner is black."""
    first, *rest = pictures = [Image.new("L", (200, 300), shade) for shade in shades]
    for picture in pictures:
        picture.paste(0, (0, 0, 50, 50))
    return encoded(first, kind, dpi=(100, 100), **({"save_all": True, "append_images": rest} if rest else {}))


def shades(document):
    with open_scan(getattr(document, "path", document)) as scan:
        return [round(np.median(page.grey()), -1) for page in scan.pages]


@pytest.fixture
def room(office):
    office.plain()
    with Mailroom(office.config) as opened:
        yield opened


@pytest.fixture
def arrive(room, office):
    def take(name, content):
        origin = Origin(name, "inbox", "", "2025-01-31")
        return intake.take(room, intake.examine(room, office.drop(name, content), origin))

    return take


def test_a_split_keeps_the_original_and_is_undone_as_a_whole(room, office, arrive):
    whole = arrive("a.tif", original := pages(100, 110, 120, 130, kind="TIFF"))
    change = operations.split(room, ADA, whole.id, [4, 2])
    assert [shades(part) for part in change.documents] == [[100], [110, 120], [130]]
    assert sorted(office.files("departments/post")) == ["a-part1.tif", "a-part2.tif", "a-part3.tif"]
    assert office.files("originals") == {"a.tif": original}
    assert room.index.parents(change.documents[1].id)[0].pages == [2, 3]

    moved = operations.move(room, ADA, change.documents[0].id, "legal")
    with pytest.raises(SortroomError, match="Undo that first"):
        operations.undo(room, ADA, change=change.id)
    operations.undo(room, ADA, change=moved.id)
    operations.undo(room, ADA, whole.id)

    assert room.index.document(whole.id) == whole
    assert (office.files("departments"), len(office.files("trash"))) == ({"post/a.tif": original}, 3)
    with pytest.raises(SortroomError, match="has been undone"):
        operations.undo(room, ADA, change.documents[1].id)


def test_any_formats_are_merged_without_recompression(room, office, arrive):
    photo = pages(120, kind="JPEG")
    ids = [
        arrive(*each).id
        for each in (("a.tif", pages(100, 110, kind="TIFF")), ("b.jpg", photo), ("c.pdf", pages(130)))
    ]
    before = office.files("departments")
    [merged] = operations.merge(room, ADA, [ids[1], ids[0], ids[2]]).documents
    assert ([*office.files("departments")], shades(merged)) == (["post/b.pdf"], [120, 100, 110, 130])
    assert photo in merged.path.read_bytes()
    assert len(office.files("originals")) == 3
    operations.undo(room, ADA)
    assert office.files("departments") == before


def test_pages_are_turned_and_dropped_and_corrections_stay(room, arrive):
    scan = arrive("a.pdf", pages(100, 110, 120))
    operations.set_value(room, ADA, scan.id, "date", "2024-03-14")
    [turned] = operations.turn_pages(room, ADA, scan.id, [2], 90).documents
    with open_scan(turned.path) as opened:
        assert [page.grey()[5, -5] < 50 for page in opened.pages] == [False, True, False]
    [shorter] = operations.drop_pages(room, ADA, turned.id, [1]).documents
    assert (shades(shorter), shorter.date, shorter.path.name) == ([110, 120], "2024-03-14", "a.pdf")


def test_pages_put_back_as_they_were_are_no_duplicate(room, arrive):
    [first, _] = operations.split(
        room, ADA, arrive("a.tif", pages(100, 110, 120, kind="TIFF")).id, [3]
    ).documents
    operations.drop_pages(room, ADA, first.id, [2])
    again = arrive("b.tif", pages(100, 110, 130, kind="TIFF"))
    [same] = operations.drop_pages(room, ADA, again.id, [3]).documents
    assert (same.sha256, same.status) == (first.sha256, "filed")


def test_a_wrong_request_changes_nothing(room, office, arrive):
    id, other = arrive("a.pdf", pages(100, 110)).id, arrive("b.pdf", pages(120)).id
    for reason, work in {
        "no page 3": lambda: operations.split(room, ADA, id, [3]),
        "Name the pages": lambda: operations.split(room, ADA, id),
        "but not all": lambda: operations.drop_pages(room, ADA, id, [1, 2]),
        "90, 180 or 270": lambda: operations.turn_pages(room, ADA, id, [], 45),
        "Name two": lambda: operations.merge(room, ADA, [id, id]),
        "2 fronts": lambda: operations.merge(room, ADA, [id, other], collate=True),
    }.items():
        with pytest.raises(SortroomError, match=reason):
            work()
    assert [row["status"] for row in office.rows()] == ["filed", "filed"]


def test_a_merge_that_is_cut_short_is_finished_by_the_daemon(room, office, arrive, monkeypatch):
    ids = [arrive(f"{shade}.pdf", pages(shade)).id for shade in (100, 110)]
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(parts, "retire_sources", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        operations.merge(room, ADA, ids)
    [waiting] = revisiting.waiting_parts(room, (), 5)
    assert shades(revisiting.retry(room, waiting)) == [100, 110]
    assert ([*office.files("departments")], audit.compare(room).intact) == (["post/100.pdf"], 3)
    operations.undo(room, ADA)
    assert sorted(office.files("departments")) == ["post/100.pdf", "post/110.pdf"]


def test_by_command_and_by_api_beside_the_daemon(office, serve):
    office.plain(desk={"port": 0})
    office.drop("a.pdf", pages(100, 110, 120))
    with serve(office) as (_, client):
        office.wait_for(1)
        assert [part["pages"] for part in office.json("split", 1, 2)] == [1, 2]
        [merged] = client.post("/api/documents/3/merge", json={"others": [2]}).json()
        [turned] = client.post(
            f"/api/documents/{merged['id']}/turn", json={"pages": [], "degrees": 180}
        ).json()
        [last] = office.json("drop-pages", turned["id"], 1)
        assert client.post(f"/api/documents/{last['id']}/split", json={"pages": [9]}).status_code == 400
    assert (last["status"], shades(office.root / last["path"])) == ("filed", [120, 100])
    assert len(office.files("departments")) == 1


def test_an_inbox_collates_two_passes_and_sends_odd_ones_to_review(office):
    office.plain(inbox=[{"path": "inbox", "collate": True, "split": {"every": 4}}])
    passes = {  # by the minutes since each was scanned
        "lone.pdf": (60, pages(200)),
        "z-fronts.pdf": (9, pages(100, 120, 140)),
        "a-backs.tif": (8, pages(150, 130, 110, kind="TIFF")),
        "three.pdf": (5, pages(160, 170, 180)),
        "two.pdf": (4, pages(190, 210)),
        "newest.pdf": (0, pages(220)),
    }
    for name, (minutes, content) in reversed(passes.items()):
        os.utime(office.drop(name, content), (time.time() - 60 * minutes,) * 2)

    rows = office.drain()

    filed = sorted((office.root / "departments/post").iterdir())
    assert [shades(path) for path in filed] == [[100, 110, 120, 130], [140, 150]]
    assert "no second pass" in rows["lone.pdf"]["reason"]
    assert all("has 3 fronts" in rows[name]["reason"] for name in ("three.pdf", "two.pdf"))
    assert rows["newest.pdf"]["status"] == "waiting"

    office.run("undo", rows["a-backs.tif"]["id"])
    office.plain(inbox=[{"path": "inbox", "collate": True, "collate_minutes": 0.001}])
    office.run("retry")
    office.drain()
    assert (office.files("departments"), len(office.files("review"))) == ({}, 6)
    assert not office.rows("SELECT * FROM documents WHERE status = 'waiting'")
