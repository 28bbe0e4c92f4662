"""A printable sheet that parts the documents of a stack."""

import numpy as np
import zxingcpp
from PIL import Image, ImageDraw, ImageFont

from sortroom.errors import SortroomError

DPI = 200
LONGEST_TEXT = 24  # characters, with bars still wide enough for a fax


def sheet(text: str = "PATCHT") -> Image.Image:
    """An A4 page with the text as Code 128 and as a QR code, either of which is enough."""
    if not (text.isascii() and text.isprintable() and 0 < len(text) <= LONGEST_TEXT):
        raise SortroomError(
            f"A separator's text is 1 to {LONGEST_TEXT} letters, digits or signs, without accents."
        )
    page = Image.new("L", (round(8.27 * DPI), round(11.69 * DPI)), "white")
    formats = zxingcpp.BarcodeFormat
    for kind, top, (width, height) in ((formats.Code128, 2.6, (6.5, 1.6)), (formats.QRCode, 5.6, (3, 3))):
        modules = np.array(zxingcpp.create_barcode(text, kind).to_image())
        size = int(width * DPI) // modules.shape[1] * modules.shape[1], round(height * DPI)
        code = Image.fromarray(modules).resize(size, Image.Resampling.NEAREST)
        page.paste(code, ((page.width - code.width) // 2, round(top * DPI)))
    draw = ImageDraw.Draw(page)
    lines = (
        ("Separator sheet", 1.6, 0.5),
        (text, 4.7, 0.3),
        ("Lay one between two documents, any way up.", 9.6, 0.2),
    )
    for line, top, size_inches in lines:
        draw.text(
            (page.width / 2, top * DPI), line, "black", ImageFont.load_default(size_inches * DPI), anchor="mm"
        )
    page = page.convert("1", dither=Image.Dither.NONE)
    page.info["dpi"] = (DPI, DPI)
    return page
