"""Pages as pictures for people to look at."""

import io
from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sortroom.findings import Box, Finding, why
from sortroom.imaging import Pixels, turned
from sortroom.pages import Page

INKS = {
    "sender": "#0a7d36",
    "sender_suggestion": "#c46a00",
    "sender_objection": "#c4161c",
    "document_date": "#1558d6",
    "stamp_date": "#b0179b",
}
OTHER_INK = "#777777"


def png(pixels: Pixels) -> bytes:
    Image.fromarray(pixels).save(buffer := io.BytesIO(), "PNG", compress_level=3)
    return buffer.getvalue()


def turns_of(page: Page) -> int:
    """A photograph, in which print is scarce, stays as it is."""
    orientation = page.upright.orientation
    return orientation.turns if orientation.is_sure else 0


def jpeg(page: Page, longest: int, box: Box | None, turns: int) -> bytes:
    pixels = page.colour(longest=None if box else longest)
    image = Image.fromarray(turned(pixels[box.slices(pixels.shape)] if box else pixels, turns))
    image.thumbnail((longest, longest))
    image.save(buffer := io.BytesIO(), "JPEG", quality=82)
    return buffer.getvalue()


def marked(page: Page, findings: Iterable[Finding]) -> Pixels:
    image = Image.fromarray(page.colour(longest=1600))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(18)
    for finding in sorted(findings, key=lambda f: f.key in INKS):  # what decided goes on top
        if finding.box and (finding.page or 1) == page.number:
            rows, columns = finding.box.slices((image.height, image.width))
            ink = INKS.get(finding.key, OTHER_INK)
            draw.rectangle((columns.start, rows.start, columns.stop, rows.stop), outline=ink, width=3)
            corner = (columns.start, rows.start - 22 if rows.start > 22 else rows.stop + 2)
            label = " ".join(f"{finding.key}: {finding.value[:40]} {why(finding.details)}".split())
            corner = (max(min(corner[0], image.width - int(draw.textlength(label, font))), 0), corner[1])
            draw.rectangle(draw.textbbox(corner, label, font), fill="white")
            draw.text(corner, label, ink, font)
    return np.asarray(image)
