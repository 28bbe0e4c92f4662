"""What is stored of a logo zone, so that it can be compared later without its scan."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from sortroom.plugin import Mark
from sortroom_logo.features import OUTLINE_SIDE, Outlines, outline
from sortroom_logo.ink import Array
from sortroom_logo.template import MARGIN, Template

# A signature is its format, the thumbnail's width and height, the outline in bytes, and the thumbnail.
HEADER = struct.Struct("<BHH")
FORMAT = 1
THUMBNAIL_START = HEADER.size + OUTLINE_SIDE**2
# An outline has length 1, so its values rarely pass 0.3.
OUTLINE_SCALE = 400
# Of JPEG: about 1.5 KB a thumbnail, at no cost in likeness.
QUALITY = 40


def sign(ink: Array) -> bytes:
    """The signature of a mark, cut close."""
    template = Template.of(ink)
    thumbnail = template.rect.cut(template.ink)
    shape = np.clip(outline(ink) * OUTLINE_SCALE, -127, 127).round().astype(np.int8)
    options = [cv2.IMWRITE_JPEG_QUALITY, QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    encoded = cv2.imencode(".jpg", thumbnail, options)[1]
    return HEADER.pack(FORMAT, *thumbnail.shape[::-1]) + bytes(shape.data) + encoded.tobytes()


@dataclass(frozen=True)
class Signatures:
    """Many marks, with their outlines in one table."""

    marks: list[Mark]
    outlines: Outlines

    @classmethod
    def of(cls, marks: Iterable[Mark]) -> Signatures:
        signed = [m for m in marks if len(m.finding.data) > THUMBNAIL_START and m.finding.data[0] == FORMAT]
        heads = b"".join(mark.finding.data[:THUMBNAIL_START] for mark in signed)
        table = np.frombuffer(
            heads, [("format", "u1"), ("size", "<u2", 2), ("outline", "i1", OUTLINE_SIDE**2)]
        )
        shapes = table["outline"].astype(np.float32) / OUTLINE_SCALE
        widths, heights = table["size"].T
        return cls(signed, Outlines(shapes, np.log(widths / heights, dtype="f")))

    def template(self, index: int) -> Template:
        encoded = np.frombuffer(self.marks[index].finding.data, np.uint8, offset=THUMBNAIL_START)
        return Template(np.pad(np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE)), MARGIN))
