"""What a searchable copy holds."""

import io
import subprocess
import sys

import numpy as np
import pikepdf
import pytest
import tifffile
from pikepdf import Dictionary, Name, pdfa
from PIL import ExifTags, Image, ImageCms, ImageDraw, ImageFont

from sortroom import Box, Config, Line, Word, open_scan, searchable
from tests.office import encoded
from tests.pages.files import locked_pdf, text_pdf
from tests.searchable import viewers

SIZE = 1000, 700
LINES = [
    "Thank you kindly for ordering from our northern warehouse",
    "Please find enclosed the statement about last quarter",
    "Records show that this agreement needs another signature",
    "Should anyone have questions then telephone during mornings",
]


def sheet():
    """A page, and where each word is printed on it."""
    page, font, places = Image.new("L", SIZE, "white"), ImageFont.load_default(26), {}
    draw = ImageDraw.Draw(page)
    for row, line in enumerate(LINES):
        x = 110
        for word in line.split():
            draw.text((x, 200 + 60 * row), word, "black", font)
            places[word] = draw.textbbox((x, 200 + 60 * row), word, font)
            x += font.getlength(f"{word} ")
    page.info["dpi"] = 150, 150
    return page, places


def line(*words, y=0.2, turns=0):
    """Each word is its text and where it starts and ends."""
    return Line.of([Word(text, Box(x, y, right - x, 0.03)) for text, x, right in words], turns)


@pytest.fixture
def copy(tmp_path):
    def write(content, read=None, **settings):
        """`read` stands in for all that OCR would find."""
        (source := tmp_path / "scan").write_bytes(content)
        config = Config(**settings)
        with open_scan(source, config) as scan:
            for page in scan.pages if read is not None else ():
                page.text.lines = lambda upright, page=page: [
                    *(page.text.layer() if page.layer else ()),
                    *read,
                ]
            searchable.write(scan, config, tmp_path / "copy.pdf")
        return tmp_path / "copy.pdf"

    return write


def edited(content, change, **options):
    with pikepdf.open(io.BytesIO(content)) as pdf:
        change(pdf)
        pdf.save(buffer := io.BytesIO(), **options)
    return buffer.getvalue()


def assert_words_lie_on_their_print(path, places, degrees=0):
    found = viewers.boxes(path)
    assert len(found.keys() & places.keys()) >= 0.9 * len(places)
    for word in found.keys() & places.keys():
        left, top, right, bottom = places[word]
        middle = complex(*SIZE) / 2
        at = (complex(left + right, top + bottom) / 2 - middle) * np.exp(-1j * np.radians(degrees)) + middle
        box = found[word]
        rise = (right - left) * np.sin(np.radians(degrees))
        at += 1j * rise / 2  # Poppler's box of a sloping word is level with the word's start
        assert abs(complex((box.x + box.right) * SIZE[0], (box.y + box.bottom) * SIZE[1]) / 2 - at) < 10, word
        assert box.width * SIZE[0] == pytest.approx(right - left, abs=15), word


@pytest.mark.parametrize(("turns", "degrees"), [(0, 0), (1, 0), (2, 1.5), (3, 8), (0, -8)])
def test_the_page_is_upright_and_its_words_lie_on_their_print(copy, turns, degrees):
    page, places = sheet()
    sloping = page.rotate(degrees, Image.Resampling.BICUBIC, fillcolor="white")
    path = copy(encoded(sloping.rotate(90 * turns, expand=True), "JPEG"))

    assert_words_lie_on_their_print(path, places, degrees)
    assert "find enclosed the statement" in viewers.pdfium_text(path)
    assert "enclosed" in viewers.text(path).split()
    assert all(np.abs(drawn - sloping).mean() < 4 for drawn in viewers.drawings(path, SIZE))
    assert viewers.claim(path) == "2B"


def test_words_follow_a_pdf_page_that_is_turned_cropped_and_leaves_its_state_unbalanced(copy):
    def change(pdf):
        page, (width, height) = pdf.pages[0], map(float, pdf.pages[0].mediabox.as_list()[2:])
        page.contents_add(b"1 0 0 1 40 70 cm q\n", prepend=True)
        page.MediaBox, page.CropBox, page.Rotate = [0, 0, 900, 900], [40, 70, 40 + width, 70 + height], 270

    page, places = sheet()
    assert_words_lie_on_their_print(
        copy(edited(encoded(page.rotate(90, expand=True), "PDF"), change)), places
    )


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["Grüße", "aus", "Köln"], "Grüße aus Köln"),
        (["Τιμολόγιο", "παροχής", "υπηρεσιών"], "Τιμολόγιο παροχής υπηρεσιών"),
        (["請求", "書", "を𠮷田", "PDF"], "請求書を𠮷田 PDF"),
        (["(a)", "\\", "<b>\x00"], "(a) \\ <b>"),
    ],
)
def test_any_script_is_found_with_its_own_spacing(copy, words, expected):
    read = line(*((word, 0.1 + 0.1 * n, 0.205 + 0.1 * n) for n, word in enumerate(words)))
    path = copy(encoded(sheet()[0]), [read])
    assert viewers.text(path) == viewers.pdfium_text(path) == expected
    assert viewers.claim(path) == "2B"


def test_hebrew_is_found_in_the_order_that_it_is_typed(copy):
    assert "חשבונית מס" in viewers.text(
        copy(encoded(sheet()[0]), [line(("חשבונית", 0.3, 0.45), ("מס", 0.24, 0.29))])
    )


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_line_that_runs_another_way_lies_on_its_print(copy, turns):
    boxes = [Box(0.1, 0.1, 0.2, 0.02), Box(0.1, 0.1, 0.02, 0.2)][turns % 2]
    second = boxes._replace(**{"xy"[turns % 2]: 0.31})
    places = dict(zip(("registered", "office"), (boxes, second)[:: 1 if turns == 3 else -1], strict=True))
    path = copy(encoded(sheet()[0]), [Line.of([Word(*each) for each in places.items()], turns)])

    assert viewers.text(path) == "registered office"
    assert viewers.boxes(path) == {word: pytest.approx(box, abs=0.002) for word, box in places.items()}


def test_a_sound_layer_stays_single_and_gains_only_the_words_beyond_it(copy):
    def change(pdf):
        with pikepdf.open(io.BytesIO(encoded(sheet()[0].crop((90, 180, 900, 240)), "PDF"))) as picture:
            pdf.pages[0].add_overlay(picture.pages[0], pikepdf.Rectangle(72, 300, 460, 330))

    path = copy(edited(text_pdf(LINES[1:]), change))
    expected = sorted(" ".join(LINES).split())
    assert sorted(viewers.text(path).split()) == sorted(viewers.pdfium_text(path).split()) == expected


def test_a_page_with_a_layer_is_set_upright_too(copy):
    with pikepdf.open(copy(text_pdf(LINES, rotate=90))) as pdf:
        assert pdf.pages[0].Rotate == 0


def test_a_garbled_layer_gives_way_to_the_words_that_were_read(copy):
    path = copy(text_pdf(["Wkdqn brx zxqk qrwk vhqw"] * 8, over=sheet()[0]), [line(("legible", 0.1, 0.3))])
    assert viewers.text(path) == viewers.pdfium_text(path) == "legible"


def picture(mode="L"):
    """No two of its corners are alike."""
    image = Image.new("RGB", (320, 240), "white")
    ImageDraw.Draw(image).rectangle((0, 0, 150, 70), "black")
    ImageDraw.Draw(image).ellipse((200, 90, 300, 230), "#404040")
    return image.convert(mode, dither=Image.Dither.NONE)


def assert_looks_as_displayed(path):
    with open_scan(path.with_name("scan")) as scan:
        for page in scan.pages:
            shown = page.grey(longest=320)
            for drawn in viewers.drawings(path, shown.shape[::-1], page.number):
                assert np.mean(np.abs(drawn - shown) > 70) < 0.03
    assert viewers.text(path) == ""


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [("RGB", "JPEG", {}), ("1", "TIFF", {"compression": "group4"}), ("L", "TIFF", {})],
)
def test_a_picture_is_turned_and_mirrored_as_it_says(copy, orientation, mode, kind, options):
    (exif := Image.Exif())[ExifTags.Base.Orientation] = orientation
    assert_looks_as_displayed(copy(encoded(picture(mode), kind, exif=exif, **options), []))


@pytest.mark.parametrize(("mode", "claim"), [("L", "2B"), ("RGB", "2B"), ("CMYK", "")])
def test_a_jpeg_passes_through_and_is_pdfa_if_its_colours_are_defined(copy, mode, claim):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    path = copy(content := encoded(picture(mode), "JPEG", icc_profile=profile), [])
    assert content in viewers.streams(path)
    assert viewers.claim(path) == claim
    assert_looks_as_displayed(path)


@pytest.mark.parametrize(
    ("mode", "compression", "tags"),
    [
        ("1", "group4", {}),
        ("1", "group4", {278: 64, 262: 0}),
        ("1", "group3", {278: 100}),
        ("1", "group3", {292: 1}),
        ("1", "group3", {292: 5}),
        ("1", "tiff_ccitt", {}),
        ("L", "jpeg", {278: 64}),
        ("RGB", "jpeg", {278: 64}),
        ("YCbCr", "jpeg", {278: 64}),
    ],
)
def test_fax_and_jpeg_data_in_a_tiff_pass_through(copy, mode, compression, tags):
    pages = {"save_all": True, "append_images": [picture(mode).rotate(180)]}
    content = encoded(picture(mode), "TIFF", compression=compression, tiffinfo=tags, **pages)
    path = copy(content, [])

    for page in tifffile.TiffFile(io.BytesIO(content)).pages:
        for start, length in zip(page.dataoffsets, page.databytecounts, strict=True):
            assert any(each.endswith(content[start + 2 : start + length]) for each in viewers.streams(path))
    assert_looks_as_displayed(path)


@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [
        ("1", "TIFF", {"compression": "group4", "tiffinfo": {266: 2}}),
        ("CMYK", "TIFF", {}),
        ("RGBA", "PNG", {}),
        ("P", "GIF", {"transparency": 0}),
        ("RGB", "WEBP", {}),
        ("I;16", "TIFF", {}),
        ("F", "TIFF", {}),
    ],
)
def test_other_pictures_look_as_they_are_displayed(copy, mode, kind, options):
    source = picture().convert(mode) if mode in ("I;16", "F") else picture(mode)
    assert_looks_as_displayed(copy(encoded(source, kind, **options), []))


@pytest.mark.parametrize(("mode", "kind"), [("1", "PNG"), ("L", "TIFF"), ("RGB", "BMP")])
def test_no_pixel_is_lost(copy, mode, kind):
    noise = Image.frombytes(mode, (97, 61), np.random.default_rng(0).bytes(97 * 61 * 3))
    with pikepdf.open(copy(encoded(noise, kind), [])) as pdf:
        [stored] = pdf.pages[0].Resources.XObject.values()
        assert stored.read_bytes() == noise.tobytes()


def test_a_pdf_keeps_its_streams_and_the_same_words_give_the_same_bytes(copy):
    content, read = text_pdf(LINES, over=sheet()[0]), [line(("word", 0.1, 0.3))]
    first = (path := copy(content, read)).read_bytes()
    assert set(viewers.streams(io.BytesIO(content))) <= set(viewers.streams(path))
    assert copy(content, read).read_bytes() == first


def test_a_claim_and_a_signature_that_do_not_hold_for_the_copy_are_dropped(copy):
    def change(pdf):
        pdfa.prepare(pdf, "2b")  # untrue, since its font is not embedded
        field = Dictionary(Subtype=Name.Widget, FT=Name.Sig, T="signed", Rect=[0, 0, 0, 0], F=4)
        field.V = Dictionary(Type=Name.Sig, ByteRange=[0, 1, 2, 3], Contents=b"seal")
        pdf.pages[0].Annots = [field := pdf.make_indirect(field)]
        pdf.Root.AcroForm = Dictionary(Fields=[field], SigFlags=3)

    assert viewers.claim(io.BytesIO(content := edited(text_pdf(LINES), change))) == "2B"
    assert viewers.claim(path := copy(content)) == ""
    assert b"ByteRange" not in viewers.output("qpdf", "--json", path)


def test_a_pdf_that_lacks_its_end_marker_gives_a_whole_copy(copy):
    assert viewers.text(copy(text_pdf(LINES).rstrip().removesuffix(b"%%EOF"))) == " ".join(LINES)


def test_a_copy_needs_the_password_that_its_scan_needs(copy):
    path = copy(locked_pdf("sesame"), [line(("secret", 0.1, 0.3))], pdf_passwords=["other", "sesame"])
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(path)
    assert sorted(viewers.text(path, "sesame").split()) == ["Confidential", "secret", "terms"]


PEAK = """
import re, sys, types, pathlib, sortroom, sortroom.searchable
with sortroom.open_scan(sys.argv[1]) as scan:
    for page in scan.pages:
        page.text = types.SimpleNamespace(lines=lambda upright: [])
    sortroom.searchable.write(scan, sortroom.Config(), pathlib.Path(sys.argv[1]).with_suffix(".copy"))
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_a_long_scan_takes_no_more_memory_than_a_short_one(tmp_path, kind):
    noise = Image.frombytes("L", (800, 800), np.random.default_rng(0).bytes(800 * 800))
    kilobytes = []
    for count in (40, 140):
        options = {"compression": "jpeg", "quality": 95, "save_all": True}
        noise.save(path := tmp_path / "scan", kind, append_images=[noise] * (count - 1), **options)
        kilobytes.append(int(subprocess.check_output([sys.executable, "-c", PEAK, path])))
    assert 1000 * (kilobytes[1] - kilobytes[0]) < path.stat().st_size / 4
