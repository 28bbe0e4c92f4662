"""Finding taught logos on a page: guess cheaply, then verify each guess."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import sqrt

from sortroom_logo import poses
from sortroom_logo.colours import colour_distance, colouring
from sortroom_logo.features import Keypoints, keypoints
from sortroom_logo.ink import Array, Rect
from sortroom_logo.page.inked import InkedPage
from sortroom_logo.page.zones import apart, longer_name
from sortroom_logo.samples.gallery import Entry, Gallery, Guess
from sortroom_logo.verify import Fit, fit

# Keypoints are taken from so many zones, if they score this share of the best one's score.
KEYPOINT_ZONES, LEAST_SCORE_SHARE = 5, 0.008
# A zone is seen with this share of its size around it, at the area of a square with this side in
# pixels, and enlarged no more than this.
SURROUNDING, VIEW_SIZE, MOST_ZOOM = 0.15, 64, 1.3
# Likeness from which a match is worth showing to a person.
WORTH_SHOWING = 0.4
# Glyphs: the shorter side of a logo, and of a plain one. Anything smaller is a word or a bullet.
SMALLEST_LOGO, SMALLEST_PLAIN_LOGO = 1.4, 2.5
# Likeness that a mark may lose when turned, and still count as symmetric.
SYMMETRY_TOLERANCE = 0.06
# Share of the page's height that the letterhead takes.
HEAD = 0.4


@dataclass(frozen=True, eq=False)
class Match:
    entry: Entry
    fit: Fit
    rect: Rect
    turns: int
    """Quarter turns that the page still needs, going by the logo where its text does not tell."""
    in_head: bool
    colour_distance: float | None

    @property
    def sender(self) -> str:
        return self.entry.sample.sender

    @property
    def likeness(self) -> float:
        return self.fit.likeness


def guesses(inked: InkedPage, gallery: Gallery) -> list[Guess]:
    """The default method's guesses: by keypoints in the best zones, and by outline in all."""
    if not inked.zones or not gallery.entries:
        return []
    likely = [r for r in inked.zones if r.score >= LEAST_SCORE_SHARE * inked.zones[0].score]
    views = [view(inked, zone.rect) for zone in apart(likely, KEYPOINT_ZONES)]
    return gallery.by_keypoints(views) + gallery.by_outline(inked.ink, [r.rect for r in inked.zones])


def view(inked: InkedPage, rect: Rect) -> Keypoints:
    """The keypoints of a zone, seen at about the size of a template."""
    size = sqrt(rect.area)
    around = rect.grown(round(SURROUNDING * size)).within(Rect.of(inked.ink))
    return keypoints(inked.ink, around, min(VIEW_SIZE / size, MOST_ZOOM))


def spot(inked: InkedPage, gallery: Gallery, guessed: Iterable[Guess]) -> list[Match]:
    """The guesses that hold or nearly hold, and any lookalikes of them. Best first."""
    matches: list[Match] = []
    _try(inked, guessed, matches)
    for match in [match for match in matches if match.fit.verified]:
        _try(inked, gallery.lookalikes(match.entry, match.fit.pose), matches)
    return sorted(matches, key=lambda match: (not match.fit.verified, -match.likeness))


def _try(inked: InkedPage, guessed: Iterable[Guess], matches: list[Match]) -> None:
    for guess in guessed:
        template = guess.entry.rendition.template
        place = poses.placed(template.rect, guess.pose)
        if any(m.entry is guess.entry and m.fit.verified and m.rect.overlap(place) > 0.5 for m in matches):
            continue
        if _is_logo_sized(inked, guess.entry, guess.pose):
            found = fit(template, inked.ink, guess.pose)
            if found and found.likeness >= WORTH_SHOWING and _is_logo_sized(inked, guess.entry, found.pose):
                matches.append(_match(inked, guess.entry, found))


def _is_logo_sized(inked: InkedPage, entry: Entry, pose: Array) -> bool:
    template = entry.rendition.template
    side = min(template.rect.width, template.rect.height) * poses.scale_of(pose)
    smallest = SMALLEST_PLAIN_LOGO if template.is_plain else SMALLEST_LOGO
    on_page = poses.placed(template.rect, pose).share_in(Rect.of(inked.ink))
    return side >= smallest * inked.pieces.glyph and on_page > 0.5


def _match(inked: InkedPage, entry: Entry, found: Fit) -> Match:
    template, pieces = entry.rendition.template, inked.pieces
    rect = poses.placed(template.rect, found.pose).within(Rect.of(inked.ink))
    if found.verified and longer_name(rect, inked.zones, pieces):
        found = replace(found, differs=True)
    if found.verified and poses.turns_of(found.pose):
        found = _read_with_text(inked, entry, found)
    turns = _turns_left(inked, found)
    distance = None
    if found.verified and inked.rgb is not None and entry.rendition.colouring.size:
        seen = colouring(inked.picture(template.rect, found.pose))
        distance = colour_distance(entry.rendition.colouring, seen)
    return Match(entry, found, rect, turns, pieces.depth(rect, turns) <= HEAD, distance)


def _read_with_text(inked: InkedPage, entry: Entry, found: Fit) -> Fit:
    """Turn a symmetric mark the way the text runs. A plain one that will not turn is another mark."""
    template = entry.rendition.template
    turns = -poses.turns_of(found.pose) % 4
    turned = fit(template, inked.ink, found.pose @ poses.onto(template.rect, template.rect, turns))
    if turned and turned.verified and turned.likeness >= found.likeness - SYMMETRY_TOLERANCE:
        return turned
    return replace(found, close=False) if template.is_plain and inked.orientation.is_sure else found


def _turns_left(inked: InkedPage, found: Fit) -> int:
    """Sure text overrules a logo, unless that stands upright as displayed: a table may lie on its side."""
    lies = poses.turns_of(found.pose)
    return -lies % 4 if lies == inked.orientation.turns or not inked.orientation.is_sure else 0
