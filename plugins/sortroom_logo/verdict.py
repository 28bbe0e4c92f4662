"""From the matches on a page to a sender, or to the reasons for asking a person."""

from collections.abc import Sequence
from dataclasses import dataclass

from sortroom_logo.colours import COLOUR_MARGIN, OTHER_COLOUR
from sortroom_logo.ink import Rect
from sortroom_logo.spotting import Match

# Likeness by which a sender must beat another whose sample fits the same mark.
MARGIN = 0.1
# Share of the smaller of two rectangles that lies in the other, from which they show one mark.
SAME_MARK = 0.5
# A match that covers this many times another's area explains more of the mark.
FULLER = 1.4


@dataclass(frozen=True)
class Suggestion:
    match: Match
    reason: str
    """A sentence for the clerk."""


@dataclass(frozen=True)
class Verdict:
    winner: Match | None
    suggestions: tuple[Suggestion, ...] = ()


def same_mark(first: Rect, second: Rect) -> bool:
    return max(first.share_in(second), second.share_in(first)) > SAME_MARK


def decide(matches: Sequence[Match], *, stranger: bool) -> Verdict:
    """`matches` come best first. `stranger` says whether an untaught logo shares the letterhead."""
    standing = _standing(matches)
    own = [m for m in standing if m.entry.sample.own]
    heads = one_each([m for m in standing if m.in_head and not m.entry.sample.own])
    objections = [_objection(match, [*heads, *own], stranger) for match in heads]
    if objections == [None]:
        return Verdict(heads[0])
    suggestions = [
        Suggestion(match, reason) for match, reason in zip(heads, objections, strict=True) if reason
    ]
    for match in one_each([*heads, *(m for m in matches if not m.entry.sample.own)])[len(heads) :]:
        if match in standing or not any(same_mark(match.rect, other.rect) for other in own):
            suggestions.append(Suggestion(match, _weakness(match)))
    return Verdict(None, tuple(suggestions))


def other_letterhead(matches: Sequence[Match], sender: str) -> Match | None:
    """The best letterhead that cannot be taken for this sender's or for the user's own."""
    standing = _standing(matches)
    expected = [m.rect for m in standing if m.sender == sender or m.entry.sample.own]
    others = (m for m in standing if m.in_head and not any(same_mark(m.rect, rect) for rect in expected))
    return next(others, None)


def one_each(matches: Sequence[Match]) -> list[Match]:
    """The first match of each sender."""
    firsts: dict[str, Match] = {}
    for match in matches:
        firsts.setdefault(match.sender, match)
    return list(firsts.values())


def _standing(matches: Sequence[Match]) -> list[Match]:
    return [m for m in matches if m.fit.verified and not any(_beats(other, m) for other in matches)]


def _beats(match: Match, other: Match) -> bool:
    """Whether `match` is clearly the better reading of a mark that both fit."""
    if match.sender == other.sender or not match.fit.verified or not same_mark(match.rect, other.rect):
        return False
    lead = match.likeness - other.likeness
    if match.colour_distance is not None and other.colour_distance is not None:
        nearer = other.colour_distance - match.colour_distance
        if abs(nearer) >= COLOUR_MARGIN:
            return nearer > 0 and lead > -MARGIN
    if match.rect.area > FULLER * other.rect.area:
        return lead > -MARGIN
    needed = 0 if match.fit.exact and not other.fit.exact else MARGIN
    return lead > needed and other.rect.area <= FULLER * match.rect.area


def _objection(match: Match, rivals: Sequence[Match], stranger: bool) -> str | None:
    for rival in rivals:
        if rival.sender != match.sender and same_mark(match.rect, rival.rect):
            whose = "your own" if rival.entry.sample.own else f"that of {rival.sender}"
            whose = "a mark that others show too" if rival.entry.sample.shared else whose
            return f"The logo looks as much like {whose} as like that of {match.sender}."
    for rival in rivals:
        if rival.sender != match.sender and not rival.entry.sample.own:
            return f"The letterhead has the logos of both {match.sender} and {rival.sender}."
    if (match.colour_distance or 0) > OTHER_COLOUR:
        return f"The logo has the shape of that of {match.sender}, but another colour."
    if stranger:
        return f"The logo of {match.sender} stands beside another letterhead, which has not been taught."
    return None


def _weakness(match: Match) -> str:
    if match.fit.verified and not match.in_head:
        return f"The logo of {match.sender} is only in the footer or the body, not in the letterhead."
    if match.fit.differs:
        return f"The logo resembles that of {match.sender}, but a part of it is different."
    return f"The logo resembles that of {match.sender}, but not closely enough."
