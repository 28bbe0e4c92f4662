"""Print that lies outside a page's text layer."""

import io
import zlib

import cv2
import numpy as np
import pikepdf
import pytest
from pikepdf import Dictionary, Name
from PIL import Image

from sortroom import Config, specimens
from sortroom.engines.ppocr import PpOcr
from sortroom_timestamp import Timestamp
from tests.office import encoded
from tests.pages.files import text_pdf
from tests.servers import program
from tests.timestamp.drawn import pdf, sheet

LETTER = ["Date: 14 March 2024", *specimens.SENTENCES]
TYPED = " ".join(LETTER).split()
ROWS = ["Corner Grocers of Hull", "Orange marmalade 3.20", "Thank you for shopping here"]
SLIP = sheet([(0.3, 0.3 + 0.3 * n, row) for n, row in enumerate(ROWS)], (3, 1.5))
PPOCR = {"text": {"engine": "ppocr"}}


@pytest.fixture(params=["tesseract", "ppocr"])
def settings(request):
    if request.param == "tesseract":
        program("tesseract")
    return {"text": {"engine": request.param}}


def edit(content):
    return pikepdf.open(io.BytesIO(content))


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def picture(document, image):
    entries = {"Subtype": Name.Image, "ColorSpace": Name.DeviceGray, "BitsPerComponent": 8}
    return document.make_stream(
        image.convert("L").tobytes(), Width=image.width, Height=image.height, **entries
    )


def pasted(content, image, left=100, bottom=200):
    document, (width, height) = edit(content), (side * 72 / 150 for side in image.size)
    name = document.pages[0].add_resource(picture(document, image), Name.XObject)
    document.pages[0].contents_add(
        f"q {width} 0 0 {height} {left} {bottom} cm {name} Do Q ".encode(), prepend=True
    )
    return saved(document)


def words_of(opened, content, **config):
    with opened(content, **config) as scan:
        return str(scan.pages[0].text).split()


@pytest.mark.parametrize(("rotate", "lying"), [(0, 0), (90, 0), (0, 90)])
def test_a_pasted_picture_joins_the_layer_with_true_boxes(opened, settings, rotate, lying):
    content = pasted(text_pdf(LETTER, rotate=rotate), SLIP.rotate(lying, expand=True))
    with opened(content, settings=settings) as scan:
        page = scan.pages[0]
        assert sorted(str(page.text).splitlines()) == sorted(LETTER + ROWS)
        unexplained = page.grey().copy()
        for word in page.text.words():
            unexplained[word.box.slices(unexplained.shape)] = 255
        assert (unexplained < 128).sum() < 0.01 * (page.grey() < 128).sum()


def test_what_was_read_outside_the_layer_is_stored(opened):
    content = pasted(text_pdf(LETTER), SLIP)
    with opened(content) as scan:
        assert "marmalade" in str(scan.pages[0].text)
        notes = zlib.decompress(scan.remembered()[1])
    with opened(content) as scan:
        scan.recall({1: zlib.compress(notes.replace(b"marmalade", b"blossom"))})
        assert "Orange blossom" in str(scan.pages[0].text)
        assert scan.remembered() == {}


def test_a_date_in_the_layer_is_found_without_reading_the_pictures(opened):
    with opened(pasted(text_pdf(LETTER), SLIP)) as scan:
        found = list(Timestamp(Timestamp.Settings(), Config()).analyze(scan))
        assert (found[0].value, scan.remembered()) == ("2024-03-14", {})


def test_rules_frames_a_logo_and_an_icon_cost_no_reading(opened):
    document = edit(
        pasted(pasted(text_pdf(LETTER), SLIP.resize((60, 60))), SLIP.resize((280, 140)), 440, 760)
    )
    document.pages[0].contents_add(b"".join(b" 50 %d 400 9 re S" % y for y in range(20, 400, 9)))
    with opened(saved(document)) as scan:
        assert (str(scan.pages[0].text).split(), scan.remembered()) == (TYPED, {})


def test_letters_drawn_as_outlines_are_read(opened, settings):
    ink = np.asarray(SLIP.convert("L").resize((1800, 900))) < 128
    shapes = cv2.findContours(ink.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    path = " ".join(f"{x} {y} {'l' if n else 'm'}" for shape in shapes for n, [[x, y]] in enumerate(shape))
    document = edit(text_pdf(["Page 1 of 1"]))
    placing = {"Subtype": Name.Form, "BBox": [0, 0, 1800, 900], "Matrix": [0.12, 0, 0, -0.12, 0, 0]}
    name = document.pages[0].add_resource(
        document.make_stream(f"{path} f*".encode(), **placing), Name.XObject
    )
    document.pages[0].contents_add(f" 1 0 0 1 200 400 cm {name} Do".encode())
    assert words_of(opened, saved(document), settings=settings) == " ".join(["Page 1 of 1", *ROWS]).split()


@pytest.mark.parametrize("comment", ["", "Approved for payment", "Checked twice"])
def test_a_stamp_is_read_once_whatever_its_comment_says(opened, comment):
    document = edit(text_pdf(LETTER))
    look = {"Subtype": Name.Form, "BBox": [0, 0, 200, 30], "Resources": document.pages[0].Resources}
    drawn = document.make_stream(b"1 0 0 rg BT /F1 16 Tf 9 9 Td (Approved for payment) Tj ET", **look)
    stamp = Dictionary(
        Subtype=Name.Stamp, Rect=[300, 300, 500, 330], AP=Dictionary(N=drawn), Contents=comment
    )
    document.pages[0].Annots = [document.make_indirect(stamp)]
    added = {"Approved", "for", "payment", *comment.split()}
    assert sorted(words_of(opened, saved(document))) == sorted([*TYPED, *added])


def test_of_a_scan_with_a_scanners_layer_only_what_that_lacks_is_read(opened, monkeypatch):
    rows = [(0.5, 1 + 0.3 * n, row) for n, row in enumerate(specimens.SENTENCES)]
    layer = pdf([], unseen=[(x, y + 0.14, row) for x, y, row in rows])
    heights, read = [], PpOcr.read
    monkeypatch.setattr(PpOcr, "read", lambda *given: heights.append(given[2].height) or read(*given))
    known = " ".join(specimens.SENTENCES).split()
    with opened(pdf([(x, y + 0.14, row) for x, y, row in rows] + [(1, 9, ROWS[0])])) as scan:
        printed = Image.fromarray(scan.pages[0].grey(dpi=150))
    assert words_of(opened, pasted(layer, printed, 0, 0), settings=PPOCR) == known + ROWS[0].split()
    assert sum(heights) < 0.1


def test_a_layer_that_lies_beside_its_print_doubles_no_word(opened):
    rows = [(0.5, 1 + 0.6 * n, row) for n, row in enumerate(specimens.SENTENCES)]
    with opened(pdf(rows)) as scan:
        printed = Image.fromarray(scan.pages[0].grey(dpi=150))
    layer = pdf([], unseen=[(x, y + 0.25, row) for x, y, row in rows])
    assert words_of(opened, pasted(layer, printed, 0, 0)) == " ".join(specimens.SENTENCES).split()


def test_notes_on_a_scan_without_a_layer_join_what_ocr_reads_once(opened, settings):
    document = edit(encoded(SLIP, "PDF"))
    font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica)
    typed = {
        "Rect": [20, 2, 200, 20],
        "DA": "/F1 11 Tf 0 g",
        "FT": Name.Tx,
        "T": "by",
        "V": "Paid by Zoë Holt",
    }
    field = document.make_indirect(Dictionary(Subtype=Name.Widget, **typed))
    note = Dictionary(Subtype=Name.Text, Rect=[195, 88, 215, 108], Contents="Ask Nightjar")
    document.pages[0].Annots = [field, document.make_indirect(note)]
    document.Root.AcroForm = Dictionary(Fields=[field], DR=Dictionary(Font=Dictionary(F1=font)))
    expected = " ".join([*ROWS, "Paid by Zoë Holt", "Ask Nightjar"]).split()
    assert sorted(words_of(opened, saved(document), settings=settings)) == sorted(expected)
