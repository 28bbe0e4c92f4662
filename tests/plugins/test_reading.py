"""Pages as they really come: shaded, askew, faint, foreign, or with print along a margin."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from sortroom import Config, open_scan, specimens, testing
from sortroom.engines.ppocr import PpOcr
from sortroom_text import Text
from tests.office import encoded
from tests.servers import lacking, program

BODY = "The turbine is ready for inspection."
RECEIPT = "HARBOUR STORES\nLantern 12.40\nCandles 3.15\nMatches 0.80\nTOTAL 16.35"


@pytest.fixture
def opened(tmp_path):
    def do(image, engine="auto", dpi=150):
        (tmp_path / "scan").write_bytes(encoded(image, dpi=(dpi, dpi)))
        return open_scan(tmp_path / "scan", Config(settings={"text": {"engine": engine}}))

    return do


def sheet(text="", ink=0, paper=255, size=24, font=None, at=(200, 300)):
    page = Image.new("L", (1240, 1754), paper)
    ImageDraw.Draw(page).multiline_text(at, text, ink, font or ImageFont.load_default(size), spacing=14)
    return page


def font():
    """Of Debian's fonts-dejavu-core."""
    try:
        return ImageFont.truetype("DejaVuSans.ttf", 25)
    except OSError:
        return lacking("the font DejaVu Sans is not installed")


@pytest.mark.parametrize("degrees", [-19, 12, 105])
def test_a_photo_of_a_letter_that_lies_askew_in_a_shadow_is_read(opened, degrees):
    letter = specimens.letter(None, body=BODY).convert("L")
    photo = np.asarray(letter.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=90), float)
    light = np.interp(np.arange(len(photo)), (0.40 * len(photo), 0.46 * len(photo)), (0.85, 0.35))
    with opened(Image.fromarray((photo * light[:, None]).astype(np.uint8))) as scan:
        [page] = scan.pages
        orientation = page.upright.orientation
        assert 90 * orientation.turns + orientation.degrees == pytest.approx(degrees, abs=1)
        assert all(words in str(page.text) for words in (BODY, "Yours faithfully"))


@pytest.mark.parametrize(("ink", "paper"), [(205, 245), (70, 140)])
def test_a_faint_or_a_grey_receipt_on_the_glass_is_not_blank_and_is_read_in_its_place(opened, ink, paper):
    page = sheet()
    page.paste(sheet(RECEIPT, ink, paper, at=(40, 40)).crop((0, 0, 420, 300)), (600, 900))
    with opened(page) as scan:
        assert not scan.pages[0].is_blank
        [word] = [word for word in scan.pages[0].text.words() if word.text == "HARBOUR"]
    assert word.box[:2] == pytest.approx((640 / 1240, 940 / 1754), abs=0.012)


def test_holes_creases_and_show_through_are_blank_but_a_signature_is_not(opened):
    back = ImageOps.mirror(sheet("\n".join(specimens.SENTENCES), 205, 240)).filter(
        ImageFilter.GaussianBlur(1)
    )
    draw = ImageDraw.Draw(back)
    for x in (380, 860):
        draw.circle((x, 75), 18, 20)
    for line in ((0, 880, 1240, 895), (610, 0, 622, 1754), (0, 1300, 500, 1308)):
        draw.line(line, 120, 2)
    with opened(back) as scan:
        assert scan.pages[0].is_blank
    draw.line([(700 + 12 * n, 1500 + 35 * np.sin(n * 1.3)) for n in range(22)], 40, 2)
    with opened(back) as scan:
        assert not scan.pages[0].is_blank


def test_another_language_keeps_its_accents(opened):
    lines = ["Wir bestätigen Ihre Kündigung zum Ende des Monats.", "Die Gebühren für den Anschluß entfallen."]
    lines += ["Votre séjour à l'hôpital a été contrôlé.", "Veuillez agréer nos salutations distinguées."]
    with opened(sheet("\n".join(lines), font=font())) as scan:
        text = str(scan.pages[0].text)
    assert [
        word for word in ("bestätigen", "Kündigung", "Gebühren", "hôpital", "contrôlé") if word not in text
    ] == []


@pytest.mark.parametrize("turn", [90, 270])
def test_an_english_letter_needs_only_the_cheap_engine_and_its_margin_is_read(opened, monkeypatch, turn):
    program("tesseract")
    monkeypatch.setattr(PpOcr, "read", None)
    page, note = specimens.letter(None, body=BODY).convert("L"), "Registered office Oakhaven, number 48213"
    page.paste(sheet(note, size=19, at=(5, 5)).crop((0, 0, 420, 32)).rotate(turn, expand=True), (60, 1150))
    with opened(page) as scan:
        text = str(scan.pages[0].text)
    assert (BODY in text, "Oakhaven" in text, "48213" in text) == (True, True, True)


def test_print_that_cannot_be_read_is_reported(tmp_path):
    line = "ႠႡႢႣႤႥ ႦႧႨႩႪႫႬ ႭႮႯႰႱ ႲႳႴႵႶႷႸ ႹႺႻႼႽႾ"
    sheet("\n".join([line] * 8), font=font()).save(tmp_path / "odd.png", dpi=(150, 150))
    specimens.photo().save(tmp_path / "photo.png")
    problems = [
        [f.value for f in testing.analyze(Text, tmp_path / name) if f.key == "problem"]
        for name in ("odd.png", "photo.png")
    ]
    assert problems == [["page 1 has print, but next to none of it could be read"], []]
