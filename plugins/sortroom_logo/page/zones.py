"""Where on a page a logo may be: print that is larger and heavier than the text around it.

Lengths are in glyphs, the height of the page's usual letter, unless they say otherwise. The weights in
zones.json are from `python -m benchmarks.logo.fit`.
"""

import json
from dataclasses import dataclass
from importlib.resources import files
from math import exp, log, sqrt

import cv2
import numpy as np

from sortroom_logo.ink import Array, Rect, closed, opened
from sortroom_logo.page.pieces import Pieces

# Gaps that are bridged to join the fragments of a worn logo, tried one after the other.
BRIDGES = (0.3, 0.7)
# The gap between the letters of a word mark, or between it and its emblem, in heights of the mark.
WORD_GAP = 0.6
# A logo is at least this tall, and covers a square with this side.
SMALLEST_HEIGHT, SMALLEST_SIZE = 1.5, 3.0
# Share of the page that a logo covers at the most.
LARGEST_SHARE = 0.3
# The tallest pieces that zones are grown from, and the zones kept. Both only bound the work.
MOST_SEEDS, MOST_ZONES = 24, 20
# Intersection over union above which two zones are one.
SAME_ZONE = 0.85
# In text, strips this wide show less than this share of their ink in bands taller than a line.
STRIP, TALL_SHARE, LINE_HEIGHT = 8, 0.2, 1.8
# In its own heights: the least length of a name, and of a further word. Then the share by which two
# words in the same type may differ in height and in ink.
NAME_LENGTH, FURTHER_WORD, SAME_TYPE = 2.5, 2.0, 0.2
# The clear space around a logo.
CLEARANCE = 0.6
# Share of the page's width along its edges, where shadows, staples and torn corners are.
EDGE = 0.012
WEIGHTS: dict[str, float] = json.loads(files(__package__).joinpath("zones.json").read_bytes())


@dataclass(frozen=True)
class Zone:
    rect: Rect
    weight: float
    """The odds that it is a logo, were it in the best place."""
    score: float
    """The odds where it is."""
    is_text: bool
    """Whether it is nothing but lines of ordinary type."""


def find_zones(pieces: Pieces) -> list[Zone]:
    """Likely logos, best first. They overlap: an emblem comes both alone and with its word mark."""
    weights = {rect: exp(WEIGHTS["bias"]) * _odds(looks(rect, pieces)) for rect in candidates(pieces)}
    scores = {rect: weight * _odds(place(rect, pieces)) for rect, weight in weights.items()}
    zones = []
    for rect in sorted(scores, key=lambda rect: (-scores[rect], rect))[: 2 * MOST_ZONES]:
        share = _odds({"text": (text := is_text(rect, pieces))})
        zones.append(Zone(rect, share * weights[rect], share * scores[rect], text))
    kept: list[Zone] = []
    for zone in sorted(zones, key=lambda r: (-r.score, r.rect)):
        if len(kept) < MOST_ZONES and all(zone.rect.overlap(k.rect) < SAME_ZONE for k in kept):
            kept.append(zone)
    return kept


def apart(zones: list[Zone], count: int, taken: tuple[Rect, ...] = ()) -> list[Zone]:
    """The first zones that do not lie mostly inside an earlier one, or inside one that is `taken`."""
    chosen: list[Zone] = []
    for zone in zones:
        earlier = (*taken, *(other.rect for other in chosen))
        if len(chosen) < count and all(zone.rect.share_in(rect) < 0.7 for rect in earlier):
            chosen.append(zone)
    return chosen


def longer_name(rect: Rect, zones: list[Zone], pieces: Pieces) -> Zone | None:
    """The zone in which the words in `rect` go on, in type of the same height and weight."""
    length, height = max(rect.width, rect.height), min(rect.width, rect.height)
    if length < NAME_LENGTH * height:
        return None
    mass = cv2.countNonZero(rect.cut(pieces.mask))
    for zone in zones:
        line = zone.rect
        more = max(line.width, line.height) - length
        in_line = rect.share_in(line) > 0.9 and min(line.width, line.height) < (1 + SAME_TYPE) * height
        if in_line and more > FURTHER_WORD * height:
            further = cv2.countNonZero(line.cut(pieces.mask)) - mass
            if abs(further / more - mass / length) < SAME_TYPE * mass / length:
                return zone
    return None


def candidates(pieces: Pieces) -> list[Rect]:
    half = pieces.half
    levels = [pieces.boxes]
    for bridge in BRIDGES:
        reach = bridge * pieces.glyph / 2
        levels.append(2 * _blobs(closed(half, reach + 1, reach + 1)))
    found = set()
    for level in levels:
        boxes = level[np.argsort(level[:, 0], kind="stable")]
        heights = boxes[:, 3] - boxes[:, 1]
        for index in np.argsort(-heights, kind="stable")[:MOST_SEEDS]:
            if heights[index] >= SMALLEST_HEIGHT * pieces.glyph:
                found.add(Rect(*boxes[index].tolist()))
                found.add(Rect(*_word(boxes[index], boxes, heights).tolist()))
    smallest, largest = (SMALLEST_SIZE * pieces.glyph) ** 2, LARGEST_SHARE * pieces.mask.size
    return [rect for rect in found if smallest <= rect.area <= largest]


def _blobs(mask: Array) -> Array:
    contours, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = [cv2.boundingRect(c) for i, c in enumerate(contours) if family[0, i, 3] < 0]
    boxes = np.array(outer, np.int32).reshape(-1, 4)
    boxes[:, 2:] += boxes[:, :2]
    return boxes


def _word(seed: Array, boxes: Array, heights: Array) -> Array:
    """Grow a box along its line over neighbours of a like size. `boxes` are sorted from the left."""
    left, top, _, bottom = seed.tolist()
    height = bottom - top
    shared = np.minimum(boxes[:, 3], bottom) - np.maximum(boxes[:, 1], top)
    alike = (heights > 0.28 * height) & (heights < 2.5 * height)
    line = boxes[alike & (shared > 0.6 * np.minimum(heights, height))]
    gaps = line[1:, 0] - np.maximum.accumulate(line[:-1, 2])
    words = np.concatenate([[0], np.cumsum(gaps > WORD_GAP * height)])
    word = line[words == words[np.searchsorted(line[:, 0], left)]]
    return np.concatenate([word[:, :2].min(axis=0), word[:, 2:].max(axis=0)])


def is_text(rect: Rect, pieces: Pieces) -> bool:
    """Look for rows of paper between lines, in strips so narrow that skew does not close them."""
    inside = rect.cut(pieces.mask).astype(np.float32)
    strips = max(1, round(inside.shape[1] / (STRIP * pieces.glyph)))
    rows = cv2.resize(inside, (strips, len(inside)), interpolation=cv2.INTER_AREA)
    inked = np.pad((rows > 0.15 * rows.max(axis=0)).astype(np.uint8), ((1, 1), (0, 0)))
    tall = opened(inked, 1, LINE_HEIGHT * pieces.glyph)[1:-1]
    return bool((rows * tall).sum() < TALL_SHARE * rows.sum())


def _odds(cues: dict[str, float]) -> float:
    return exp(sum(WEIGHTS[name] * value for name, value in cues.items()))


def looks(rect: Rect, pieces: Pieces) -> dict[str, float]:
    """Each cue is capped where more of it says no more."""
    inside, page = rect.cut(pieces.mask), Rect.of(pieces.mask)
    mass = max(cv2.countNonZero(inside), 1)
    edge = mass - cv2.countNonZero(cv2.erode(inside, np.ones((3, 3), np.uint8), borderValue=(0,)))
    around = rect.grown(round(CLEARANCE * pieces.glyph)).within(page)
    crowding = (cv2.countNonZero(around.cut(pieces.mask)) - mass) / max(around.area - rect.area, 1)
    return {
        "bulk": log(min(sqrt(mass) / pieces.glyph, 8)),
        "breadth": log(min(rect.width / pieces.glyph, rect.height / pieces.glyph, 5.5)),
        "large pieces": cv2.mean(rect.cut(pieces.largeness), inside)[0] / 255,
        "density": log(min(mass / rect.area, 0.22)),
        "outline": min(edge / (2 * (rect.width + rect.height)), 1.8),  # a blot has no more than its box
        "tall": max(log(rect.height / rect.width), 0),
        "crowded": min(crowding * rect.area / mass, 0.7),
        "at the edge": rect.grown(round(EDGE * min(page.width, page.height))).share_in(page) < 1,
    }


def place(rect: Rect, pieces: Pieces) -> dict[str, float]:
    width = pieces.mask.shape[1]
    return {
        "depth": min(pieces.depth(rect), 0.4),
        "off centre": min(abs(rect.centre[0] / width - 0.5), 0.08) / 0.08,
    }
