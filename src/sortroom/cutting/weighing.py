"""The chance that a page begins a document, given the page before it."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from math import exp

from sortroom.cutting.sheet import Sheet

LETTERHEAD = 2.5  # added to the log odds by a taught letterhead: only a clear continuation outweighs it
APART = 0.6  # how freely the weights for letters and for forms may differ
Weights = Mapping[str, float]


@cache
def shipped() -> Weights:
    """`python -m benchmarks.stacks.fit` makes them."""
    return dict(json.loads(files(__package__).joinpath("model.json").read_bytes()))


def chance(
    before: Sheet, sheet: Sheet, *, has_letterhead: bool = False, weights: Weights | None = None
) -> float:
    weights = weights or shipped()
    odds = weights["bias"] + sum(weights[name] * value for name, value in cues(before, sheet).items())
    return 1 / (1 + exp(-odds - LETTERHEAD * has_letterhead))


def cues(before: Sheet, sheet: Sheet) -> dict[str, float]:
    found = _counting(before, sheet) | _likeness(before, sheet)
    found |= {f"opens: {name}": value for name, value in sheet.opening.items()}
    found |= {f"ended: {name}": value for name, value in before.ending.items()}
    kind = "letters" if before.is_letter or sheet.is_letter else "forms"
    return found | {f"{name}, in {kind}": APART * value for name, value in found.items()}


def _counting(before: Sheet, sheet: Sheet) -> dict[str, float]:
    last, own = before.count, sheet.count
    left = last.total - last.page if last and last.total else None
    return {
        "page 1": bool(own and own.is_plain and own.page == 1),
        "later page": bool(own and own.is_plain and own.page > 1),
        "later figure": bool(own and not own.is_plain and own.page > 1),
        "next number": bool(own and own.page == (last.page if last else 1) + 1),
        "more announced": bool(left),
        "last announced": left == 0,
    }


def _overlap(one: frozenset[object], other: frozenset[object]) -> float:
    return len(one & other) / (min(len(one), len(other)) + 1)


def _likeness(before: Sheet, sheet: Sheet) -> dict[str, float]:
    def gap(name: str, most: float) -> float:
        return min(abs(before.style[name] - sheet.style[name]) / most, 1)

    both = before.is_prose and sheet.is_prose
    return {
        "same head": _overlap(before.head, sheet.head),
        "head quoted": len(sheet.head & before.words) / (len(sheet.head) + 1),
        "new in head": min(len(sheet.head - before.words), 8) / 8,
        "same words": _overlap(before.words, sheet.words),
        "same numbers": _overlap(before.numbers, sheet.numbers),
        "new numbers": min(len(sheet.numbers - before.numbers), 3) / 3,
        "same date": bool(before.dates & sheet.dates),
        "other date": bool(before.dates and sheet.dates and not before.dates & sheet.dates),
        "other shape": gap("shape", 0.2),
        "other type": gap("pitch", 1),
        "other type in prose": gap("pitch", 0.5) * both,
        "other margin": gap("left", 0.4),
        "other right margin": gap("right", 0.6),
        "both prose": both,
        "other kind": before.is_prose != sheet.is_prose,
    }
