import io
import struct
import subprocess
import sys

import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image, ImageDraw, PngImagePlugin

from sortroom import specimens
from sortroom.errors import IncompleteScan, UnreadableScan
from tests.office import encoded, scan
from tests.pages.files import locked_pdf, text_pdf

pillow_heif.register_heif_opener()
KINDS = ["PDF", "TIFF", "JPEG", "PNG", "WEBP", "BMP", "GIF", "HEIF"]
T = Image.Transpose
STORED_FOR = {1: None, 2: T.FLIP_LEFT_RIGHT, 3: T.ROTATE_180, 4: T.FLIP_TOP_BOTTOM}
STORED_FOR |= {5: T.TRANSPOSE, 6: T.ROTATE_90, 7: T.TRANSVERSE, 8: T.ROTATE_270}


def page():
    """A 4 by 6 inch page at 100 dpi, with a dark square at its top left and a grey one beside it."""
    image = Image.new("L", (400, 600), 255)
    ImageDraw.Draw(image).rectangle((0, 0, 199, 199), 0)
    ImageDraw.Draw(image).rectangle((200, 0, 399, 199), 128)
    image.info["dpi"] = (100, 100)
    return image


def assert_looks_right(scan):
    with scan:
        seen = scan.pages[0].grey(longest=60)
    assert seen.shape == (60, 40)
    assert np.abs(seen - np.asarray(page().resize((40, 60), Image.Resampling.BOX), float)).mean() < 6


@pytest.mark.parametrize("kind", KINDS)
def test_every_format_gives_the_same_page(opened, kind):
    assert_looks_right(opened(encoded(page(), kind)))


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG"])
@pytest.mark.parametrize("orientation", STORED_FOR)
def test_every_orientation_is_turned_upright(opened, kind, orientation):
    exif, turn = Image.Exif(), STORED_FOR[orientation]
    exif[274] = orientation
    assert_looks_right(opened(encoded(page() if turn is None else page().transpose(turn), kind, exif=exif)))


def test_deep_grey_cmyk_and_alpha_give_the_same_page(opened):
    for bits in (12, 16):
        deep = Image.fromarray((np.asarray(page()) * ((2**bits - 1) / 255)).astype(np.uint16))
        assert_looks_right(opened(encoded(deep, "TIFF")))
        assert_looks_right(opened(encoded(deep, "PNG")))
    assert_looks_right(opened(encoded(page().convert("CMYK"), "JPEG")))
    ink_on_nothing = Image.new("RGBA", page().size)
    ink_on_nothing.putalpha(page().point(lambda value: 255 - value))
    assert_looks_right(opened(encoded(ink_on_nothing)))


def tiff(*pictures, byteorder="<"):
    with tifffile.TiffWriter(buffer := io.BytesIO(), byteorder=byteorder) as writer:
        for pixels, options in pictures:
            writer.write(pixels, **options)
    return buffer.getvalue()


@pytest.mark.parametrize("byteorder", "<>")
@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize("bits", [12, 16])
def test_deep_grey_may_count_from_white(opened, byteorder, compression, bits):
    ink = ((255 - np.asarray(page())) * ((2**bits - 1) / 255)).astype(np.uint16)
    options = {"photometric": "miniswhite", "compression": compression}
    assert_looks_right(opened(tiff((ink, options), byteorder=byteorder)))


def test_masks_and_thumbnails_are_not_pages(opened):
    pixels = np.asarray(page())
    thumbnail = pixels[::10, ::10], {"subfiletype": 1}
    mask = pixels > 0, {"subfiletype": 4, "photometric": "mask"}
    read = opened(tiff(thumbnail, (pixels, {}), mask, thumbnail, (pixels, {})), limits={"pages": 2})
    assert len(read.pages) == 2
    assert_looks_right(opened(read.extract([2])))
    assert_looks_right(read)


def test_a_page_that_is_wrongly_called_reduced_is_kept(opened):
    with opened(tiff((np.asarray(page()), {}), (np.asarray(page()), {"subfiletype": 1}))) as read:
        assert len(read.pages) == 2


def test_a_png_may_carry_megabytes_of_metadata(opened):
    metadata = PngImagePlugin.PngInfo()
    metadata.add_itxt("XML:com.adobe.xmp", "history " * 400_000, zip=True)
    assert_looks_right(opened(encoded(page(), pnginfo=metadata)))


@pytest.mark.parametrize("mode", ["1", "P", "LA", "RGBA", "CMYK", "I;16"])
def test_a_picture_over_the_pixel_budget_is_the_same_page(opened, mode):
    large = page().resize((3001, 4502), Image.Resampling.NEAREST).convert(mode)
    assert_looks_right(opened(encoded(large, "TIFF")))


def test_a_fax_with_no_unit_of_resolution_gets_square_pixels(opened):
    fax = np.asarray(page().resize((816, 588)))
    assert_looks_right(opened(tiff((fax, {"resolution": (204, 98), "resolutionunit": "none"}))))


def test_a_fax_gets_square_pixels(opened):
    fax = opened(encoded(page().resize((816, 588)), "TIFF", dpi=(204, 98)))
    assert fax.pages[0].inches == pytest.approx((4, 6))
    assert_looks_right(fax)


@pytest.mark.parametrize("dpi", [1, 72, 60000])
def test_an_absurd_resolution_is_replaced_by_that_of_common_paper(opened, dpi):
    with opened(encoded(page(), "TIFF", dpi=(dpi, dpi))) as read:
        assert read.pages[0].inches[0] == pytest.approx(8.27)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.9])
def test_a_cut_off_file_is_never_whole(opened, kind, share):
    whole = scan(0, kind, pages=3 if kind in ("PDF", "TIFF") else 1)
    with pytest.raises(IncompleteScan), opened(whole[: round(share * len(whole))]) as read:
        read.pages[0].grey()


@pytest.mark.parametrize("kind", ["PDF", "TIFF", "JPEG", "PNG", "GIF", "HEIF"])
def test_a_preallocated_file_is_not_whole_until_it_is_filled(opened, kind):
    whole = scan(0, kind, **({"compression": "tiff_lzw", "pages": 3} if kind == "TIFF" else {}))
    with pytest.raises(IncompleteScan), opened(whole[: len(whole) // 2].ljust(len(whole), b"\0")) as read:
        read.pages[0].grey()


def phone_photo():
    """With a thumbnail in its metadata, and a second picture after the first."""
    first, second = (Image.open(io.BytesIO(scan(seed))) for seed in (1, 2))
    thumbnail = encoded(first.resize((12, 16)), "JPEG")
    tags = struct.pack("<H" + "HHII" * 2 + "I", 2, 0x201, 4, 1, 44, 0x202, 4, 1, len(thumbnail), 0)
    exif = b"Exif\0\0II*\0" + struct.pack("<IHI", 8, 0, 14) + tags + thumbnail
    return encoded(first, "MPO", exif=exif, save_all=True, append_images=[second])


@pytest.mark.parametrize("share", [0.3, 0.8])
@pytest.mark.parametrize("preallocated", [False, True])
def test_a_phones_jpeg_is_not_whole_before_its_last_picture_is(opened, share, preallocated):
    whole = phone_photo()
    with pytest.raises(IncompleteScan):
        opened(whole[: round(share * len(whole))].ljust(preallocated * len(whole), b"\0"))


def test_a_phones_jpeg_is_whole_with_or_without_its_second_picture(opened):
    whole = phone_photo()
    for content in (whole, whole[: whole.rindex(b"\xff\xd9\xff\xd8") + 2]):
        with opened(content) as read:
            assert read.pages[0].grey().shape == (160, 120)


@pytest.mark.parametrize("kind", ["PDF", "JPEG", "PNG"])
def test_padding_after_a_whole_file_is_harmless(opened, kind):
    assert_looks_right(opened(encoded(page(), kind) + bytes(300_000)))


def test_a_webp_may_end_in_zeros(opened):
    with opened(encoded(specimens.letter(None), "WEBP", quality=100, method=2)) as read:
        assert not read.pages[0].is_blank


def test_a_picture_that_mentions_pdf_is_still_a_picture(opened):
    assert_looks_right(opened(encoded(page(), "JPEG", comment="converted from %PDF-1.4")))


@pytest.mark.parametrize(
    ("kind", "limit"),
    [
        ("PDF", {"pages": 2}),
        ("TIFF", {"pages": 2}),
        ("TIFF", {"megapixels": 0.01}),
        ("PDF", {"megapixels": 0.01}),
        ("PDF", {"megabytes": 0.01}),
    ],
)
def test_a_file_past_a_limit_is_refused_with_the_limits_name(opened, kind, limit):
    with (
        pytest.raises(UnreadableScan, match=f"limits.{next(iter(limit))}") as refusal,
        opened(scan(0, kind, 3), limits=limit) as read,
    ):
        read.pages[0].grey()
    assert not isinstance(refusal.value, IncompleteScan)


def test_a_locked_pdf_needs_its_password_and_a_restricted_one_does_not(opened):
    with pytest.raises(UnreadableScan, match="pdf_passwords"):
        opened(locked_pdf("secret"))
    for read in (opened(locked_pdf("secret"), pdf_passwords=["other", "secret"]), opened(locked_pdf(""))):
        with read:
            assert len(read.pages) == 1


def test_heic_without_the_extra_names_the_extra(opened, monkeypatch):
    content = encoded(page(), "HEIF")
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(UnreadableScan, match="extra `heif`"):
        opened(content)


def test_a_text_layer_counts_only_where_it_is_sound(opened):
    sound = list(specimens.SENTENCES)
    garbled = ["".join(chr(ord(c) - 29) if c.islower() else c for c in line) for line in sound]
    with opened(text_pdf(sound, garbled, ["Paid"], [])) as read:
        assert [bool(each.layer) for each in read.pages] == [True, False, True, False]
        assert [line.text for line in read.pages[0].layer] == sound
        assert read.pages[0].layer[0].box[:2] == pytest.approx((72 / 595, 61 / 842), abs=0.01)
    with opened(text_pdf(sound, ["Scanned with a free app"], over=specimens.letter(None))) as read:
        assert [bool(each.layer) for each in read.pages] == [True, False]


def test_a_layer_is_sound_though_every_row_repeats_an_abbreviation(opened):
    rows = [f"{number} KTVW $275.00" for number in range(30)]
    with opened(text_pdf([specimens.SENTENCES[0], *rows])) as read:
        assert len(read.pages[0].layer) == 31


def test_specks_and_punch_holes_are_blank_but_one_word_is_not(opened):
    back = Image.new("L", (1240, 1754), 235)
    draw = ImageDraw.Draw(back)
    for y in (640, 1110):
        draw.circle((70, y), 18, 20)
    draw.point([(x * 97 % 1240, x * 211 % 1754) for x in range(60)], 0)
    with opened(encoded(back)) as read:
        assert read.pages[0].is_blank
    draw.text((200, 200), "Paid", 0, font_size=22)
    with opened(encoded(back)) as read:
        assert not read.pages[0].is_blank


def test_a_scan_that_is_moved_while_open_is_read_to_its_end(opened, tmp_path):
    with opened(text_pdf(*[["A line of text"]] * 40)) as read:
        (tmp_path / "scan.txt").rename(tmp_path / "moved")
        assert all(each.layer for each in read.pages)


def test_memory_does_not_grow_with_the_number_of_pages(tmp_path):
    (tmp_path / "long.pdf").write_bytes(text_pdf(*[specimens.SENTENCES] * 80))  # 900 MB as pixels
    read_all = """
import re, sys
from sortroom.pages import open_scan
with open_scan(sys.argv[1]) as scan:
    assert not any(page.is_blank for page in scan.pages)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
    assert int(subprocess.check_output([sys.executable, "-c", read_all, tmp_path / "long.pdf"])) < 300_000
