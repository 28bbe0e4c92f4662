import io
import re

import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from sortroom import separator, specimens
from sortroom.config import Split
from sortroom.cutting import Cues, plan
from sortroom.cutting.counting import Count, count_of
from sortroom.findings import Box, Line
from tests.office import encoded, only

SHEETS = {
    ".": {},
    " ": {"blank": True},
    "|": {"barcodes": ("PATCHT",)},
    "L": {"first": 0.95},
    "?": {"first": 0.6},
    "~": {"first": 0.3},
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


def test_a_doubt_concerns_only_the_parts_beside_it():
    result = plan(sheets("L.L ?L.L.~L"), Split(auto=True, drop_blank=True))
    assert [(part, result.doubt_about(part)) for part in result.parts] == [
        ([1, 2], ""),
        ([3], "the next part may belong to it"),
        ([5], "it may belong to the part before it"),
        ([6, 7], ""),
        ([8, 9, 10], "another document may begin on page 3"),
        ([11], ""),
    ]


@pytest.mark.parametrize(
    ("text", "depth", "count"),
    [
        ("Page 2 of 4", 0.5, Count(2, 4)),
        ("Seite 3/3", 0.95, Count(3, 3)),
        ("Page l of l", 0.05, Count(1, 1)),
        ("Page Two", 0.1, Count(2)),
        ("Ms Alder - 2 - 4 March", 0.1, Count(2)),
        ("3", 0.95, Count(3, is_plain=False)),
        ("3", 0.5, None),
        ("as set out on page 7", 0.1, None),
    ],
)
def test_the_number_that_a_page_gives_itself(text, depth, count):
    assert count_of([Line(text, Box(0.1, depth, 0.2, 0.01))]) == count


def second_page(company=None):
    page = BLANK.copy()
    if company:
        page.paste(mark := specimens.logo(company, height=120), (135, 90), mark)
    text = "\n".join(
        ["and will write to you again as soon as the goods are ready.", *specimens.SENTENCES[:5]]
    )
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(23)
    draw.text((150, 260), "Page 2 of 2", "black", font)
    draw.multiline_text((150, 340), f"{text}\n\nYours faithfully,", "black", font, spacing=10)
    return page


HALCYON = "Halcyon Energy Ltd\n4 Turbine Road\nTel 020 7946 0011"


def test_first_pages_are_found_with_nothing_taught_and_read_only_once(office):
    office.configure(inbox=[{"path": "inbox", "split": {"auto": True}}], settings=only())
    first, again = (
        specimens.letter("Halcyon Energy", day, letterhead=HALCYON) for day in ("4 March 2024", "9 May 2024")
    )
    office.drop(
        "post.pdf", stack([first, second_page("Halcyon Energy"), again, specimens.letter("Quarry Print")])
    )
    office.drain()
    assert [(row["pages"], row["decided_by"]) for row in office.rows()[1:]] == [
        (2, "logo"),
        (1, "logo"),
        (1, "logo"),
    ]
    read = office.rows("SELECT document_id, page FROM readings ORDER BY 1, 2")
    assert [tuple(row.values()) for row in read] == [(2, 1), (2, 2), (3, 1), (4, 1)]


SPY = """
import os
from sortroom.work import sharing
read = sharing.read
def noted(*arguments):
    open(f"reader {os.getpid()}", "w").close()
    return read(*arguments)
sharing.read = noted
"""


def test_a_long_stack_is_read_by_all_workers_and_cut_the_same(office):
    office.configure(workers=2, inbox=[{"path": "inbox", "split": {"auto": True}}], settings=only())
    office.plugin("spy", SPY)
    letters = (
        specimens.letter("Halcyon Energy", f"{day} March 2024", letterhead=HALCYON) for day in range(4, 8)
    )
    office.drop(
        "post.pdf", stack([page for each in letters for page in (each, second_page("Halcyon Energy"))])
    )
    office.drain()
    assert [row["pages"] for row in office.rows()[1:]] == [2, 2, 2, 2]
    assert len(office.rows("SELECT page FROM readings WHERE document_id > 1")) == 8
    assert len(list(office.root.glob("reader *"))) >= 2


def test_a_long_scan_is_read_by_all_workers_and_still_held_back_for_a_stranger(office):
    office.configure(workers=2, settings=only("logo", "mixed"))
    office.teach("Northwind Bank", "finance")
    office.plugin("spy", SPY)
    stranger = specimens.letter("Halcyon Energy", "2 May 2024", letterhead=HALCYON)
    office.drop("long.pdf", stack([specimens.letter("Northwind Bank"), *[second_page()] * 6, stranger]))
    assert "can be split before page 8" in office.drain()["long.pdf"]["reason"]
    assert office.rows("SELECT value FROM findings WHERE key = 'sender'") == [{"value": "Northwind Bank"}]
    assert len(list(office.root.glob("reader *"))) >= 2


def test_a_long_scan_is_shared_where_only_its_name_needs_the_text(office):
    path = "{{ 'goods' if 'goods' in finding('text') else 'other' }}"
    office.plain(workers=2, settings=only("text"), path=path)
    office.plugin("spy", SPY)
    office.drop("long.pdf", stack([second_page()] * 8))
    office.drain()
    assert list(office.files("departments")) == ["post/goods.pdf"]
    assert list(office.root.glob("reader *"))


def test_a_strangers_letter_never_travels_in_a_known_senders_file(office):
    inboxes = ["inbox", {"path": "stacks", "split": {"letterhead": True}}]
    office.configure(inbox=inboxes, settings=only("logo", "mixed"), path="{{ name }}")
    office.teach("Northwind Bank", "finance")
    bank, stranger = (
        specimens.letter("Northwind Bank"),
        specimens.letter("Halcyon Energy", "2 May 2024", letterhead=HALCYON),
    )
    office.drop("stack.pdf", stack([bank, second_page("Northwind Bank"), stranger]), office.root / "stacks")
    office.drop("mixed.pdf", stack([bank, second_page(), stranger]))
    office.drop("enclosure.pdf", stack([bank, specimens.letter("Northwind Bank", "2 May 2024")]))

    rows = office.drain()

    assert sorted(office.files("departments")) == ["finance/enclosure.pdf", "finance/stack-part1.pdf"]
    assert (rows["stack-part1.pdf"]["pages"], rows["stack-part2.pdf"]["status"]) == (2, "review")
    assert "can be split before page 3" in rows["mixed.pdf"]["reason"]
    parts = office.json("split", rows["mixed.pdf"]["id"])
    assert [(part["pages"], part["department"]) for part in parts] == [(2, "finance"), (1, None)]


def test_a_doubtful_part_waits_whatever_the_rules_say(office):
    office.plain(inbox=[{"path": "inbox", "split": {"auto": True}}])
    office.plugin(
        "odds",
        "from sortroom import Analyzer, hookimpl\nfrom sortroom.work import splitting\n"
        "odds = iter([0.6, 1])\nsplitting.chance = lambda *_, **__: next(odds)\n"
        "@hookimpl\ndef sortroom_analyzers():\n    return [type('A', (Analyzer,), {'name': 'odds'})]\n",
    )
    office.drop("post.pdf", stack([second_page(name) for name in (None, "Alder", "Quarry")]))
    office.drain()
    office.run("retry")
    assert [row["status"] for row in office.rows()] == ["split", "review", "review", "filed"]
    assert [(part["status"], part["pages"]) for part in office.json("merge", 2, 3)] == [("filed", 2)]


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
    original = stack([bank, second_page(), BLANK, freight, sheet, BLANK, plain])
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
