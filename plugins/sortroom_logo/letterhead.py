"""The untaught logos in a letterhead: one to learn, or a rival to one that was recognised."""

from collections.abc import Sequence

import cv2
import numpy as np

from . import poses
from .ink import PRINTED, Array
from .regions import Region, apart
from .sheet import Sheet
from .spotting import HEAD, Match
from .template import Template
from .verify import fit

# Weight from which a region is taken for a logo with no one pointing at it. Paragraphs stay under it.
LEAST_WEIGHT = 0.5
# Weight from which an untaught region counts as someone's logo, and its least weight as a share of the
# recognised logo's. Stamps and handwriting are lighter.
RIVAL_WEIGHT, RIVAL_SHARE = 2.5, 0.9
# Share of its box that a printed logo's ink covers.
RIVAL_DENSITY = 0.2
# Print within so many heights of a logo belongs to it, as a name does to an emblem.
BELONGING = 1.0


def head_regions(sheet: Sheet) -> list[Region]:
    """The regions in the letterhead that could be taught, best first."""
    pieces = sheet.pieces
    ways = [pieces.turns] if pieces.turns is not None else [1, 3] if pieces.sideways else [0]
    return [
        region
        for region in sheet.regions
        if region.weight >= LEAST_WEIGHT
        and min(pieces.depth(region.rect, turns) for turns in ways) <= HEAD
        and _could_be_logo(region.rect.cut(sheet.ink))
    ]


def has_stranger(sheet: Sheet, matches: Sequence[Match]) -> bool:
    """Whether an untaught logo stands apart from the recognised one, and is as prominent."""
    verified = [match for match in matches if match.fit.verified]
    known = next((m for m in verified if m.in_head and not m.entry.sample.own), None)
    if known is None:
        return False
    weight = max((r.weight for r in sheet.regions if r.rect.share_in(known.rect.grown(4)) > 0.7), default=0)
    claimed = [m.rect.grown(round(BELONGING * min(m.rect.width, m.rect.height))) for m in verified]
    return any(
        region.weight >= max(RIVAL_WEIGHT, RIVAL_SHARE * weight)
        and not any(region.rect.within(rect).area for rect in claimed)
        and _is_other_logo(sheet, region, known)
        for region in apart(sheet.regions, 4)
    )


def _is_other_logo(sheet: Sheet, region: Region, known: Match) -> bool:
    ink, taught = region.rect.cut(sheet.ink), known.entry.rendition.template
    if sheet.pieces.depth(region.rect, known.turns) > HEAD or ink.mean() < 255 * RIVAL_DENSITY:
        return False
    if not _could_be_logo(ink):
        return False
    repeated = fit(taught, sheet.ink, poses.onto(taught.rect, region.rect, known.turns))
    return repeated is None


def _could_be_logo(ink: Array) -> bool:
    return not (Template.of(ink).is_featureless or _is_barcode(ink))


def _is_barcode(ink: Array) -> bool:
    """Whether it is all parallel bars, or a square of evenly strewn modules."""
    printed = (ink > PRINTED * 1.5).astype(np.int8)
    down, across = (np.count_nonzero(np.diff(printed, axis=axis), axis=axis) for axis in (0, 1))
    few, many = sorted((float(np.median(down)), float(np.median(across))))
    if few <= 3 and many >= 24:
        return True
    cells = cv2.resize(ink, (5, 5), interpolation=cv2.INTER_AREA) / 255
    square = 0.9 < ink.shape[0] / ink.shape[1] < 1.1
    return square and few >= 9 and many < 1.35 * few and cells.min() > 0.25 and cells.std() < 0.09
