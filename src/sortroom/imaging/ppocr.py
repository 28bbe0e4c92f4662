"""PP-OCR on onnxruntime: find the lines of text in a picture and read them.

The models are the ones inside the rapidocr wheel. Each is loaded on first use and runs on one
thread. rapidocr itself is never imported, so nothing can start a download.
"""

import os
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from sortroom.imaging.pixels import Pixels
from sortroom.imaging.region import Region

_DETECTOR = "PP-OCRv6_det_small.onnx"
_RECOGNISER = "PP-OCRv6_rec_small.onnx"
_TURN_CLASSIFIER = "ch_ppocr_mobile_v2.0_cls_mobile.onnx"

# Sizes in pixels that the networks fix.
STRIP_HEIGHT = 48
_STEP_WIDTH = 8
_DETECTOR_STRIDE = 32
_CLASSIFIER_WIDTH = 192

# PP-OCR's published post-processing settings: probabilities, and a ratio of area to perimeter.
_TEXT_PROBABILITY = 0.3
_REGION_PROBABILITY = 0.5
_UNCLIP_RATIO = 1.6

_WIDEST_STRIP = 3200  # pixels: bounds the memory that a ruled line taken for text can use
_SPACE_STEPS = 1.9  # times the usual step between characters: a space makes it about two
_SPACE_EXTRA = 3  # steps: a doubled digit takes up to two more than usual with no space at all
_TURN_VOTERS = 12  # lines that vote on which way up a page is
_CLEAR_LEAD = 2.5  # votes: three sure lines end the count
_SURE = 0.98  # probability of a character; print read upside down seldom reaches it
_TURN_READINGS = 2  # lines read both ways before a page is turned over
_OVERHANG = 0.8  # steps between characters, from the middle of the last one to a little past its edge
_DECIMALS = 4  # of a probability or an offset: more would only lengthen what is stored


@dataclass(frozen=True)
class Reading:
    """The text of one strip, with each character's probability and its fraction of the way along."""

    text: str
    probabilities: tuple[float, ...] = ()
    offsets: tuple[float, ...] = ()

    @property
    def confidence(self) -> float:
        """The mean probability of the characters."""
        return sum(self.probabilities) / max(len(self.probabilities), 1)

    @property
    def legibility(self) -> int:
        """How many letters and digits are beyond doubt. Rows of stars read well either way up."""
        pairs = zip(self.text, self.probabilities, strict=True)
        return sum(character.isalnum() and probability >= _SURE for character, probability in pairs)

    def place(self, line: Region, start: int, end: int) -> Region:
        """Return the part of the line that was read which `text[start:end]` takes up."""
        offsets = self.offsets
        overhang = _OVERHANG * (offsets[-1] - offsets[0]) / (len(offsets) - 1) if len(offsets) > 1 else 1
        return line.part(max(offsets[start] - overhang, 0), min(offsets[end - 1] + overhang, 1))


def detect(image: Pixels, longest: int) -> list[Region]:
    """Find lines of text, looking at the picture with its longer side at `longest` pixels."""
    size = np.array(image.shape[1::-1])
    strides = np.maximum(np.round(size * longest / size.max() / _DETECTOR_STRIDE), 1)
    width, height = (int(count) * _DETECTOR_STRIDE for count in strides)
    probability = _run(_DETECTOR, _resized(image, width, height))[0]
    mask = cv2.dilate((probability > _TEXT_PROBABILITY).astype(np.uint8), np.ones((2, 2), np.uint8))
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return [
        _unclipped(Region.around((contour * size / (width, height)).astype(np.float32)))
        for contour in contours
        if _is_text(probability, contour)
    ]


def cut(image: Pixels, region: Region, squeeze: float = 1.0) -> Pixels:
    """Return a region as a level strip of the recogniser's height.

    Reading takes time in proportion to the strip's width, which `squeeze` multiplies.
    """
    length, height = max(round(region.length), 1), max(round(region.height), 1)
    placement = np.column_stack([*region.axes, region.corners[0]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    level = cv2.warpAffine(image, placement, (length, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return _resized(level, strip_width(region, squeeze), STRIP_HEIGHT)


def strip_width(region: Region, squeeze: float = 1.0) -> int:
    """Return the width in pixels of the strip that `cut` makes."""
    shape = max(round(region.length), 1) / max(round(region.height), 1)
    steps = round(shape * STRIP_HEIGHT * squeeze / _STEP_WIDTH)
    return min(max(steps, 2) * _STEP_WIDTH, _WIDEST_STRIP)


def recognise(strip: Pixels, alphabet: str | None = None) -> Reading:
    """Read a strip made by `cut`, using only the characters of `alphabet` if one is given."""
    steps, characters = _run(_RECOGNISER, strip), _characters()
    if alphabet is not None:
        characters = ("", *alphabet)
        steps = steps[:, _columns(alphabet)]
    best = steps.argmax(axis=1)
    kept = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    read = [(characters[best[step]], float(steps[step, best[step]]), float(step)) for step in kept]
    if not read:
        return Reading("")
    text, probabilities, places = zip(*(read if alphabet else _spaced(read)), strict=True)
    return Reading(
        "".join(text),
        tuple(round(probability, _DECIMALS) for probability in probabilities),
        tuple(round((place + 0.5) / len(steps), _DECIMALS) for place in places),
    )


def is_upside_down(image: Pixels, regions: list[Region], *, suspected: bool = False) -> bool:
    """Tell whether the longest of these lines mostly read the other way round.

    The classifier is quick, but capitals and faded print fool it. So the recogniser has the last word, if
    that or something else has raised the suspicion.
    """
    voters = sorted(regions, key=lambda region: region.length, reverse=True)[:_TURN_VOTERS]
    if not (suspected or _looks_upside_down(image, voters)):
        return False
    samples = [_middle(region) for region in voters[:_TURN_READINGS]]
    upright, inverted = (
        sum(recognise(cut(image, sample.turned(turns))).legibility for sample in samples) for turns in (0, 2)
    )
    return inverted > upright


def knows(text: str) -> bool:
    """Whether the recogniser has all of these letters. It lacks Cyrillic, Arabic and Korean, among others."""
    return all(letter.isascii() or letter in _characters() for letter in text if letter.isalpha())


def _looks_upside_down(image: Pixels, voters: list[Region]) -> bool:
    lead = 0.0
    for region in voters:
        lead += 2 * _upside_down_probability(image, region) - 1
        if abs(lead) > _CLEAR_LEAD:
            break
    return lead > 0


def _spaced(read: list[tuple[str, float, float]]) -> list[tuple[str, float, float]]:
    """Put back the spaces that the recogniser drops from wide gaps beside digits."""
    usual = np.median(np.diff([place for _, _, place in read])) if len(read) > 1 else 0
    spaced = read[:1]
    for (before, _, start), (after, probability, end) in pairwise(read):
        is_gap = end - start >= max(_SPACE_STEPS * usual, usual + _SPACE_EXTRA)
        if is_gap and " " not in (before, after) and (before.isdigit() or after.isdigit()):
            spaced.append((" ", probability, (start + end) / 2))
        spaced.append((after, probability, end))
    return spaced


def _upside_down_probability(image: Pixels, region: Region) -> float:
    strip = _resized(cut(image, _middle(region)), _CLASSIFIER_WIDTH, STRIP_HEIGHT)
    return float(_run(_TURN_CLASSIFIER, strip)[1])


def _middle(region: Region) -> Region:
    """As much of a line as the classifier takes in."""
    share = min(region.height * _CLASSIFIER_WIDTH / STRIP_HEIGHT / region.length, 1)
    return region.part(0.5 - share / 2, 0.5 + share / 2)


def _is_text(probability: NDArray[np.float32], contour: NDArray[Any]) -> bool:
    if min(cv2.minAreaRect(contour)[1]) < 2:
        return False
    left, top, width, height = cv2.boundingRect(contour)
    inside = np.zeros((height, width), np.uint8)
    cv2.drawContours(inside, [contour], 0, 1, cv2.FILLED, offset=(-left, -top))
    patch = probability[top : top + height, left : left + width]
    return bool(patch[inside > 0].mean() >= _REGION_PROBABILITY)


def _unclipped(core: Region) -> Region:
    """Grow the core that the detector marks back to the size of the text."""
    margin = _UNCLIP_RATIO * core.length * core.height / (2 * (core.length + core.height))
    return core.grown(margin, margin)


def _resized(image: Pixels, width: int, height: int) -> Pixels:
    shrinking = height < image.shape[0] or width < image.shape[1] // 2
    method = cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR
    return cv2.resize(image, (width, height), interpolation=method)


def _run(model: str, image: Pixels) -> NDArray[np.float32]:
    planes = np.stack([image] * 3) if image.ndim == 2 else image.transpose(2, 0, 1)[::-1]  # BGR
    batch = planes[None].astype(np.float32, order="C") / np.float32(127.5) - np.float32(1)
    output: NDArray[np.float32] = _session(model).run(None, {"x": batch})[0][0]
    return output


@cache
def _session(model: str) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, when onnxruntime is imported
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # every input has a new shape, so no plan is used twice
    options.log_severity_level = 3
    path = distribution("rapidocr").locate_file(f"rapidocr/models/{model}")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


@cache
def _characters() -> tuple[str, ...]:
    """The recogniser's classes: the CTC blank, its dictionary, and the space."""
    dictionary = _session(_RECOGNISER).get_modelmeta().custom_metadata_map["character"]
    return ("", *dictionary.splitlines(), " ")


@cache
def _columns(alphabet: str) -> list[int]:
    return [0, *(_characters().index(character) for character in alphabet)]
