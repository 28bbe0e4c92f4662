"""The Bayesian method from end to end: saliency, segmentation, boxes, and Tesseract."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from sortroom import Box, ConfigError, Line
from sortroom.dates import Grammar, WrittenDate, time_beside
from sortroom.imaging import Pixels
from sortroom_timestamp.bayes.prior import Prior
from sortroom_timestamp.bayes.pyramid import Floats
from sortroom_timestamp.bayes.saliency import log_saliency, rarity
from sortroom_timestamp.bayes.segmentation import (
    Mask,
    binarise,
    text_boxes,
)
from sortroom_timestamp.imprints import imprinted_date
from sortroom_timestamp.overlays import Overlays, overlay_kind
from sortroom_timestamp.stamp import Stamp

SIDE = 640  # pixels: about the size of the article's pictures, which came from the web
_LINE_HEIGHT = 36  # pixels: Tesseract reads best at about this height
_BORDER = 12  # pixels of white that Tesseract wants round a line
_ONE_LINE = "--psm 7"
_MOST_LINES = 8  # Tesseract is started once for each

type Reader = Callable[[Pixels], tuple[str, float]]
"""From a line of dark print to its text and confidence."""


@dataclass(frozen=True, eq=False)
class Segmented:
    """What the method makes of one picture, before anything is read."""

    saliency: Floats
    foreground: Mask
    boxes: list[Box]

    @property
    def binary(self) -> Pixels:
        """Black text on white."""
        return np.where(self.foreground, 0, 255).astype(np.uint8)


def read_photo(image: Pixels, grammar: Grammar, prior: Prior) -> Overlays:
    """Read the stamp and the credits of an RGB picture."""
    return overlays_in(read(image, segment(image, prior)), grammar)


def overlays_in(lines: list[Line], grammar: Grammar) -> Overlays:
    """Return the first stamp and the credits among the lines."""
    stamps = (_stamp(line, written) for line in lines for written in _dates(line.text, grammar))
    credits = [(kind, line) for line in lines if (kind := overlay_kind(line.text))]
    return Overlays(next(stamps, None), credits)


def segment(image: Pixels, prior: Prior) -> Segmented:
    """Segment an RGB picture, at the article's size."""
    image = _reduced(image)
    saliency = log_saliency(rarity(image), prior)
    foreground = binarise(image, saliency)
    return Segmented(saliency, foreground, text_boxes(foreground))


def read(image: Pixels, segmented: Segmented, reader: Reader | None = None) -> list[Line]:
    """Read the largest boxes from the full picture, with Tesseract or another reader."""
    boxes = sorted(segmented.boxes, key=lambda box: box.width * box.height, reverse=True)[:_MOST_LINES]
    return [_read_box(_ink(image, box), box, reader or _tesseract) for box in boxes]


def _ink(image: Pixels, box: Box) -> Pixels:
    """A line as dark print: along the colour in which it differs most from its ground."""
    crop = np.ascontiguousarray(image[box.slices(image.shape)])
    ground = cv2.medianBlur(crop, min(min(crop.shape[:2]) | 1, 99) + 2)
    lifted = (crop.astype(np.float32) - ground).reshape(-1, 3)
    strength = lifted @ np.linalg.eigh(lifted.T @ lifted)[1][:, -1]
    strength *= np.sign(np.mean(strength**3)) or 1  # strokes are the rarer side
    shades = np.interp(strength, (0, max(np.quantile(strength, 0.97), 1)), (255, 0))
    return np.asarray(shades.reshape(crop.shape[:2]), np.uint8)


def _reduced(image: Pixels) -> Pixels:
    scale = min(SIDE / max(image.shape), 1)
    size = [max(round(side * scale), 1) for side in image.shape[1::-1]]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)


def _dates(text: str, grammar: Grammar) -> list[WrittenDate]:
    imprinted = imprinted_date(text, grammar, glows=False)
    return [imprinted] if imprinted else grammar.dates(text)


def _stamp(line: Line, written: WrittenDate) -> Stamp:
    time = time_beside(line.text, written)
    return Stamp("camera", line.text, written, time.value if time else None, line.box, line.confidence)


def _read_box(crop: Pixels, box: Box, reader: Reader) -> Line:
    standing = crop.shape[0] > crop.shape[1]
    readings = [reader(np.rot90(crop, turns)) for turns in ((1, 3) if standing else (0,))]
    text, confidence = max(readings, key=lambda reading: reading[1])
    return Line(text, box, confidence)


def _tesseract(crop: Pixels) -> tuple[str, float]:
    import pytesseract

    scale = _LINE_HEIGHT / crop.shape[0]
    line = cv2.resize(np.ascontiguousarray(crop), None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    try:
        table = pytesseract.image_to_data(
            np.pad(line, _BORDER, constant_values=255), config=_ONE_LINE, output_type="dict"
        )
    except pytesseract.TesseractNotFoundError as error:
        raise ConfigError(
            "settings.timestamp.method is bayesian, which needs Tesseract. Install it, or remove the setting."
        ) from error
    words = [
        (str(word), score)
        for word, score in zip(table["text"], table["conf"], strict=True)
        if str(word).strip()
    ]
    return " ".join(word for word, _ in words), sum(score for _, score in words) / 100 / max(len(words), 1)
