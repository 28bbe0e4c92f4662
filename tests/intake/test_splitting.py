import io
import re

import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from sortroom import separator, specimens
from sortroom.config import Split
from sortroom.work.splitting import Cues, plan
from tests.office import encoded, only

SHEETS = {
    ".": {},
    " ": {"blank": True},
    "|": {"barcodes": ("PATCHT",)},
    "L": {"letterhead": True},
    "#": {"barcodes": ("ASN7",)},
}
BLANK = Image.new("RGB", (1240, 1754), "white")


def sheets(stack):
    return [Cues(number, **SHEETS[sign]) for number, sign in enumerate(stack, 1)]


def stack(pages, kind="PDF", **options):
    return encoded(pages[0], kind, save_all=True, append_images=pages[1:], **options)


@pytest.mark.parametrize(
    ("pages", "split", "parts"),
    [
        ("|..|| .|", {"separator": "PATCHT"}, [[2, 3], [6, 7]]),
        (". | | . ", {"separator": "PATCHT", "drop_blank": True}, [[1], [7]]),
        (".| |.", {"separator": "PATCHT"}, [[1], [5]]),
        (".#.#", {"first_page": r"ASN\d+"}, [[1], [2, 3], [4]]),
        ("..  .", {"blank": True}, [[1, 2], [5]]),
        (". ...", {"every": 2, "drop_blank": True}, [[1], [3, 4], [5]]),
        (".L..L", {"letterhead": True}, [[1], [2, 3, 4], [5]]),
    ],
)
def test_where_a_stack_is_cut(pages, split, parts):
    assert plan(sheets(pages), Split(**split)).parts == parts


@given(st.text(".| L#", max_size=30), st.booleans(), st.booleans(), st.none() | st.integers(1, 4))
def test_every_page_is_accounted_for_and_no_part_is_empty(pages, blank, drop_blank, every):
    split = Split(separator=re.compile("PATCHT"), blank=blank, drop_blank=drop_blank, every=every)
    result = plan(sheets(pages), split)
    kept = [number for part in result.parts for number in part]
    assert sorted(kept + result.separators + result.blanks) == list(range(1, len(pages) + 1))
    assert kept == sorted(kept)
    assert all(any(pages[number - 1] != " " for number in part) for part in result.parts)


def pictures_in(content):
    with pikepdf.open(io.BytesIO(content)) as pdf:
        return [image.read_raw_bytes() for page in pdf.pages for image in page.Resources.XObject.values()]


def test_a_stack_is_split_at_separators_and_letterheads(office):
    split = {"separator": "PATCHT", "letterhead": True, "drop_blank": True}
    office.configure(
        inbox=[{"path": "inbox", "split": split}], settings=only("logo", "barcode"), path="{{ name }}"
    )
    office.teach("Northwind Bank", "finance")
    office.teach("Kestrel Freight", "logistics")
    bank, freight, plain = (specimens.letter(name) for name in ("Northwind Bank", "Kestrel Freight", None))
    sheet = separator.sheet().rotate(180).convert("RGB")
    original = stack([bank, plain, BLANK, freight, sheet, BLANK, plain])
    office.drop("monday/post.pdf", original)
    office.drop("single.png", encoded(bank))
    office.run("separator", "inbox/lone.pdf")

    rows = office.drain()

    assert office.files("originals") == {"post.pdf": original}
    assert (
        rows["post.pdf"]["reason"]
        == "split into pages 1-2 | 4 | 7; separator sheets left out: 5; blank pages left out: 3, 6"
    )
    parts = [rows[f"post-part{n}.pdf"] for n in (1, 2, 3)]
    assert [(part["department"], part["pages"]) for part in parts] == [
        ("finance", 2),
        ("logistics", 1),
        (None, 1),
    ]
    assert {(part["original_id"], part["subfolder"]) for part in parts} == {
        (rows["post.pdf"]["id"], "monday")
    }
    assert pictures_in(office.files("departments")["finance/post-part1.pdf"]) == pictures_in(original)[:2]
    assert (rows["single.png"]["status"], rows["single.png"]["original_id"]) == ("filed", None)
    assert (rows["lone.pdf"]["status"], "no page is left" in rows["lone.pdf"]["reason"]) == ("review", True)

    office.drop("post.pdf", original)
    office.drain()
    assert [row["status"] for row in office.rows()[len(rows) :]] == ["duplicate"]
    assert office.files(".sortroom/parts") == {}


def test_a_tiff_is_split_without_recompression(office):
    office.plain(inbox=[{"path": "inbox", "split": {"every": 2}}])
    pages = [specimens.letter(None, seed=seed, dpi=100).convert("1") for seed in range(3)]
    office.drop("fax.tif", original := stack(pages, "TIFF", compression="group4"))

    office.drain()

    last = office.files("departments/post")["fax-part2.tif"]
    with Image.open(io.BytesIO(last)) as part:
        assert (part.n_frames, part.tobytes()) == (1, pages[2].tobytes())
        start, length = part.tag_v2[273][0], part.tag_v2[279][0]
    assert last[start : start + length] in original
