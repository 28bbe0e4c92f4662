"""The untaught logos in a letterhead: one to learn, or a rival to one that was recognised."""

from collections.abc import Sequence

import cv2
import numpy as np

from sortroom_logo.ink import Array, Rect, opened
from sortroom_logo.page.inked import InkedPage
from sortroom_logo.page.zones import Zone, apart, longer_name
from sortroom_logo.spotting import HEAD, Match
from sortroom_logo.template import DISTINCTIVE, Template

# Weight from which a zone is taken for a logo with no one pointing at it. Paragraphs stay under it.
LEAST_WEIGHT = 0.04
# A lighter zone will do if one piece in it is this many glyphs tall, as no address has such a piece.
LEAST_WEIGHT_WITH_EMBLEM, EMBLEM_HEIGHT = 0.005, 1.6
# A simple emblem is taken with its name, if together they have this share of its score.
WITH_NAME_SHARE = 0.06
# Weight from which an untaught zone may be someone's logo. Stamps and handwriting are mostly lighter.
RIVAL_WEIGHT = 0.25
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


def head_zones(inked: InkedPage, count: int, taken: tuple[Rect, ...] = ()) -> list[Zone]:
    """So many separate zones in the letterhead that could be taught, best first."""
    chosen: list[Zone] = []
    for zone in inked.zones:
        is_new = len(chosen) < count and apart([zone], 1, (*taken, *(other.rect for other in chosen)))
        is_likely = is_new and _stands_out(inked, zone) and inked.pieces.depth(zone.rect) <= HEAD
        if is_likely and _could_be_logo((named := _with_name(inked, zone)).rect.cut(inked.ink)):
            chosen.append(named)
    return chosen


def _with_name(inked: InkedPage, emblem: Zone) -> Zone:
    """Or only the first mark of a frieze, since those further on fade or are cut off."""
    inner = next(
        (z for z in inked.zones if z.rect.share_in(emblem.rect) > 0.9 and _repeats(inked, z.rect)), emblem
    )
    row = [z for z in _repeats(inked, inner.rect) if abs(z.rect.top - inner.rect.top) < inner.rect.height / 2]
    if len(row) >= ORNAMENT and _is_distinctive(inked, first := min(row, key=lambda zone: zone.rect.left)):
        return first
    if _is_distinctive(inked, emblem):
        return longer_name(emblem.rect, inked.zones, inked.pieces) or emblem
    return next((zone for zone in inked.zones if _adds_name(emblem, zone)), emblem)


def _is_distinctive(inked: InkedPage, zone: Zone) -> bool:
    return Template.of(zone.rect.cut(inked.ink)).intricacy >= DISTINCTIVE


def _stands_out(inked: InkedPage, zone: Zone) -> bool:
    if zone.is_text:
        return False
    if not LEAST_WEIGHT_WITH_EMBLEM <= zone.weight < LEAST_WEIGHT:
        return zone.weight >= LEAST_WEIGHT
    boxes, corners = inked.pieces.boxes, np.array(zone.rect)
    inside = boxes[(boxes[:, :2] >= corners[:2]).all(axis=1) & (boxes[:, 2:] <= corners[2:]).all(axis=1)]
    return bool(((inside[:, 2:] - inside[:, :2]).min(axis=1) >= EMBLEM_HEIGHT * inked.pieces.glyph).any())


def _adds_name(emblem: Zone, zone: Zone) -> bool:
    """Whether a zone continues the emblem along its line."""
    inner, outer = emblem.rect, zone.rect
    less, more = sorted((outer.width / inner.width, outer.height / inner.height))
    return inner.share_in(outer) > 0.9 and less < 1.4 < more and zone.score >= WITH_NAME_SHARE * emblem.score


def has_stranger(inked: InkedPage, matches: Sequence[Match]) -> bool:
    """Whether an untaught logo stands apart from the recognised one, and is as prominent."""
    verified = [match for match in matches if match.fit.verified]
    known = next((m for m in verified if m.in_head and not m.entry.sample.own), None)
    if known is None or _repeats(inked, known.rect):
        return False
    claimed = [m.rect.grown(round(BELONGING * min(m.rect.width, m.rect.height))) for m in verified]
    return any(
        zone.weight >= RIVAL_WEIGHT
        and not any(zone.rect.within(rect).area for rect in claimed)
        and _is_prominent(inked, zone.rect, known)
        and _is_other_logo(inked, zone.rect)
        for zone in apart(inked.zones, 4)
    )


def _is_prominent(inked: InkedPage, rect: Rect, known: Match) -> bool:
    step = (complex(*rect.centre) - complex(*known.rect.centre)) * 1j**known.turns
    share = RIVAL_AREA_BEFORE if step.real + step.imag < 0 else RIVAL_AREA_AFTER
    return rect.area >= share * known.rect.area and inked.pieces.depth(rect, known.turns) <= RIVAL_DEPTH


def _is_other_logo(inked: InkedPage, rect: Rect) -> bool:
    ink = rect.cut(inked.ink)
    printed = (ink > CRISP).astype(np.uint8)
    mass, side = int(printed.sum()), min(ink.shape)
    if mass < RIVAL_DENSITY * rect.area or opened(printed, PEN, PEN).sum() < RIVAL_SOLIDITY * mass:
        return False
    around = rect.grown(round(inked.pieces.glyph / 2)).within(Rect.of(inked.ink))
    is_dirt = np.count_nonzero(around.cut(inked.ink) > CRISP) - mass > DIRT * (around.area - rect.area)
    is_blot = opened(printed, side / 3, side / 3).sum() > BLOT * mass
    return not (is_dirt or is_blot or _repeats(inked, rect)) and _could_be_logo(ink)


def _repeats(inked: InkedPage, rect: Rect) -> list[Zone]:
    """The marks of this one's size, if they are enough for an ornament."""
    tolerance = SAME_SIZE * min(rect.width, rect.height)
    twins = [
        r
        for r in inked.zones
        if abs(r.rect.width - rect.width) + abs(r.rect.height - rect.height) < tolerance
    ]
    return each if len(each := apart(twins, len(twins))) >= ORNAMENT else []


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
