"""The untaught logos in a letterhead: one to learn, or a rival to one that was recognised."""

from collections.abc import Sequence

import cv2
import numpy as np

from .ink import Array, Rect, opened
from .regions import Region, apart, longer_name
from .sheet import Sheet
from .spotting import HEAD, Match
from .template import DISTINCTIVE, Template

# Weight from which a region is taken for a logo with no one pointing at it. Paragraphs stay under it.
LEAST_WEIGHT = 0.6
# A lighter region will do if one piece in it is this many glyphs tall, as no address has such a piece.
LEAST_WEIGHT_WITH_EMBLEM, EMBLEM_HEIGHT = 0.15, 1.6
# A simple emblem is taken with its name, if together they have this share of its score.
WITH_NAME_SHARE = 0.2
# Weight from which an untaught region may be someone's logo. Stamps and handwriting are mostly lighter.
RIVAL_WEIGHT = 1.5
# Its least area as a share of the recognised logo's: where it comes first in reading order, and elsewhere.
RIVAL_AREA_BEFORE, RIVAL_AREA_AFTER = 0.5, 0.85
# Share of its box that its ink covers, and share of that ink in strokes broader than a pen's.
RIVAL_DENSITY, RIVAL_SOLIDITY = 0.2, 0.35
# Pixels: broader than a marker pen's stroke. Ink level at which strokes keep their true width.
PEN, CRISP = 5, 120
# Dirt goes on over this share of the paper around it. A blot has this share of its ink in one solid lump.
DIRT, BLOT = 0.08, 0.75
# Share of the page's height in which a rival stands.
RIVAL_DEPTH = 0.2
# So many marks of one size, within this share, are an ornament.
ORNAMENT, SAME_SIZE = 3, 0.2
# A line through a code crosses at least so many edges. Bars have this many times more edges one way than
# the other, and the tone of a matrix code varies by less than this share.
BARCODE_EDGES, BARCODE_GRAIN, MATRIX_EVENNESS = 10, 5, 0.18
# Print within so many heights of a logo belongs to it, as a name does to an emblem.
BELONGING = 1.0


def head_regions(sheet: Sheet, count: int, taken: tuple[Rect, ...] = ()) -> list[Region]:
    """So many separate regions in the letterhead that could be taught, best first."""
    chosen: list[Region] = []
    for region in sheet.regions:
        is_new = len(chosen) < count and apart([region], 1, (*taken, *(other.rect for other in chosen)))
        is_likely = is_new and _stands_out(sheet, region) and _is_in_head(sheet, region.rect)
        if is_likely and _could_be_logo((named := _with_name(sheet, region)).rect.cut(sheet.ink)):
            chosen.append(named)
    return chosen


def _is_in_head(sheet: Sheet, rect: Rect) -> bool:
    pieces = sheet.pieces
    ways = [pieces.turns] if pieces.turns is not None else [1, 3] if pieces.sideways else [0]
    return min(pieces.depth(rect, turns) for turns in ways) <= HEAD


def _with_name(sheet: Sheet, emblem: Region) -> Region:
    if Template.of(emblem.rect.cut(sheet.ink)).intricacy >= DISTINCTIVE:
        return longer_name(emblem.rect, sheet.regions, sheet.pieces) or emblem
    return next((region for region in sheet.regions if _adds_name(emblem, region)), emblem)


def _stands_out(sheet: Sheet, region: Region) -> bool:
    if region.is_text:
        return False
    if not LEAST_WEIGHT_WITH_EMBLEM <= region.weight < LEAST_WEIGHT:
        return region.weight >= LEAST_WEIGHT
    boxes, corners = sheet.pieces.boxes, np.array(region.rect)
    inside = boxes[(boxes[:, :2] >= corners[:2]).all(axis=1) & (boxes[:, 2:] <= corners[2:]).all(axis=1)]
    return bool(((inside[:, 2:] - inside[:, :2]).min(axis=1) >= EMBLEM_HEIGHT * sheet.pieces.glyph).any())


def _adds_name(emblem: Region, region: Region) -> bool:
    """Whether a region continues the emblem along its line."""
    inner, outer = emblem.rect, region.rect
    less, more = sorted((outer.width / inner.width, outer.height / inner.height))
    return (
        inner.share_in(outer) > 0.9 and less < 1.4 < more and region.score >= WITH_NAME_SHARE * emblem.score
    )


def has_stranger(sheet: Sheet, matches: Sequence[Match]) -> bool:
    """Whether an untaught logo stands apart from the recognised one, and is as prominent."""
    verified = [match for match in matches if match.fit.verified]
    known = next((m for m in verified if m.in_head and not m.entry.sample.own), None)
    if known is None or _is_ornament(sheet, known.rect):
        return False
    claimed = [m.rect.grown(round(BELONGING * min(m.rect.width, m.rect.height))) for m in verified]
    return any(
        region.weight >= RIVAL_WEIGHT
        and not any(region.rect.within(rect).area for rect in claimed)
        and _is_prominent(sheet, region.rect, known)
        and _is_other_logo(sheet, region.rect)
        for region in apart(sheet.regions, 4)
    )


def _is_prominent(sheet: Sheet, rect: Rect, known: Match) -> bool:
    step = (complex(*rect.centre) - complex(*known.rect.centre)) / 1j**known.turns
    share = RIVAL_AREA_BEFORE if step.real + step.imag < 0 else RIVAL_AREA_AFTER
    return rect.area >= share * known.rect.area and sheet.pieces.depth(rect, known.turns) <= RIVAL_DEPTH


def _is_other_logo(sheet: Sheet, rect: Rect) -> bool:
    ink = rect.cut(sheet.ink)
    printed = (ink > CRISP).astype(np.uint8)
    mass, side = int(printed.sum()), min(ink.shape)
    if mass < RIVAL_DENSITY * rect.area or opened(printed, PEN, PEN).sum() < RIVAL_SOLIDITY * mass:
        return False
    around = rect.grown(round(sheet.pieces.glyph / 2)).within(Rect.of(sheet.ink))
    is_dirt = np.count_nonzero(around.cut(sheet.ink) > CRISP) - mass > DIRT * (around.area - rect.area)
    is_blot = opened(printed, side / 3, side / 3).sum() > BLOT * mass
    return not (is_dirt or is_blot or _is_ornament(sheet, rect)) and _could_be_logo(ink)


def _is_ornament(sheet: Sheet, rect: Rect) -> bool:
    tolerance = SAME_SIZE * min(rect.width, rect.height)
    twins = [
        r
        for r in sheet.regions
        if abs(r.rect.width - rect.width) + abs(r.rect.height - rect.height) < tolerance
    ]
    return len(apart(twins, ORNAMENT)) == ORNAMENT


def _could_be_logo(ink: Array) -> bool:
    return not (Template.of(ink).is_featureless or _is_barcode(ink))


def _is_barcode(ink: Array) -> bool:
    """Whether it is all parallel bars, or a square of evenly strewn modules."""
    printed = (ink > CRISP).astype(np.int8)
    down, across = (np.count_nonzero(np.diff(printed, axis=axis), axis=axis) for axis in (0, 1))
    few, many = sorted((float(np.median(down)), float(np.median(across))))
    lesser, greater = sorted((down.sum(), across.sum()))
    if many >= BARCODE_EDGES and greater > BARCODE_GRAIN * lesser:
        return True
    cells = cv2.resize(ink, (5, 5), interpolation=cv2.INTER_AREA) / 255
    square = 0.9 < ink.shape[0] / ink.shape[1] < 1.1
    is_even = float(cells.std()) < MATRIX_EVENNESS * float(cells.mean())
    return square and is_even and few >= BARCODE_EDGES and many < 1.35 * few
