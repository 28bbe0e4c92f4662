import hashlib
import io
import zlib
from contextlib import closing
from functools import cache

import pikepdf
import pytest
from PIL import Image

from sortroom.jobs import Job
from sortroom.routing.evidence import Origin
from sortroom.work.pool import Pool
from tests.office import encoded, scan
from tests.pages.files import text_pdf

HOARD = """
import time
from sortroom import Analyzer, Finding, hookimpl

KEPT = [b"m" * 300_000_000]  # as a model would be

class Hoard(Analyzer):
    name, before_filing = "hoard", BEFORE_FILING
    def analyze(self, scan):
        KEPT.append(b"x" * int(scan.path.stem) * 1_000_000)
        time.sleep(0.3)  # long enough to be seen
        yield Finding("hoard", "done")

@hookimpl
def sortroom_analyzers():
    return [Hoard]
"""


def test_an_oversize_file_is_refused_unread_and_still_set_aside_under_its_hash(office):
    office.plain(limits={"megabytes": 0.01})
    path = office.drop("big.png", scan())
    with closing(Pool(office.config)) as pool:
        assert pool.examine(Job(str(path), Origin(path.name))).sha256 == ""
    assert "limits.megabytes" in office.run("analyze", path).stdout
    row = office.drain()["big.png"]
    assert (row["status"], row["sha256"]) == ("failed", hashlib.sha256(scan()).hexdigest())
    office.run("retry")
    assert office.files("failed") == {"big.png": scan()}
    office.plain()
    office.run("retry")
    assert office.files("departments") == {"post/big.png": scan()}


def strokes_on_page_two(count):
    pdf = pikepdf.open(io.BytesIO(text_pdf(["Cover letter"], [])))
    drawing = zlib.compress(b"10 10 m 11 11 l S\n" * count)
    pdf.pages[1].Contents = pdf.make_stream(drawing, Filter=pikepdf.Name.FlateDecode)
    pdf.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(("limits", "strokes"), [({}, 5_000_000), ({"memory": 150}, 1_500_000)])
def test_a_small_file_that_takes_too_much_memory_fails_alone(office, limits, strokes):
    office.plain(limits=limits)
    office.drop("a.pdf", strokes_on_page_two(strokes))
    office.drop("b.png", scan())
    rows = office.drain()
    assert (rows["a.pdf"]["status"], rows["b.png"]["status"]) == ("failed", "filed")
    assert f"limits.memory ({limits.get('memory', 850)} MB)" in rows["a.pdf"]["reason"]


def test_memory_is_put_down_to_the_scan_that_takes_it_and_to_no_analyzer(office):
    office.plugin("hoard", HOARD.replace("BEFORE_FILING", "True"))
    office.plain(limits={"memory": 200})
    with closing(Pool(office.config)) as pool:
        paths = [office.drop(f"{megabytes}.png", scan()) for megabytes in (110, 120, 400, 1)]
        analyses = [pool.examine(Job(str(path), Origin(path.name))) for path in paths]
    assert [[f.value for f in each.findings] for each in analyses] == [["done"], ["done"], [], ["done"]]
    assert "limits.memory" in analyses[2].unreadable


def test_a_scan_that_takes_too_much_memory_after_filing_holds_nothing_up(office):
    office.plugin("hoard", HOARD.replace("BEFORE_FILING", "False"))
    office.plain(limits={"memory": 200})
    office.drop("400.png", scan())
    assert office.drain()["400.png"]["status"] == "filed"
    assert office.rows("SELECT * FROM chores") == []
    assert "limits.memory" in office.run("show", 1).stdout


@pytest.mark.parametrize(("memory", "refused"), [(None, False), (500, True), (1100, False)])
def test_a_huge_picture_with_alpha_is_read_in_little_more_than_four_bytes_a_pixel(office, memory, refused):
    office.plain(limits={"memory": memory} if memory else {})
    path = office.drop("a.png", huge_png())
    with closing(Pool(office.config)) as pool:
        assert ("limits.memory" in (pool.examine(Job(str(path), Origin("a"))).unreadable or "")) == refused


@cache
def huge_png():
    return encoded(Image.new("RGBA", (15_000, 14_000)), compress_level=1)  # 840 MB
