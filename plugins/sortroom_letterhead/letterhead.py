"""What is kept of a page: its words and identifiers, each with the chance that it is the sender's own."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

from .blocks import Row, has_legal_form
from .cues import NUMBER, WORD, Sighting
from .model import SLIP, Weights, chance

MOST_TERMS = 80
BLOCK_INCHES = 1.0  # from a name down to its telephone number
LEAST_LINES = 3  # fewer are a logo with its motto
# Characters that OCR takes for one another.
_ALIKE = str.maketrans("l1|!0", "iiiio")


class Term(NamedTuple):
    kind: str
    key: str
    weight: float
    line: int
    """Its place in `Letterhead.lines`."""


@dataclass(frozen=True)
class Letterhead:
    terms: tuple[Term, ...]
    """Heaviest first."""
    lines: tuple[str, ...]
    tops: tuple[float, ...]
    """Of the lines, in inches from the top of the page."""
    is_slip: bool

    @cached_property
    def weights(self) -> dict[str, float]:
        return {term.key: term.weight for term in self.terms}

    @property
    def name(self) -> Term | None:
        """The word that is likeliest to be in the sender's name."""
        return next((term for term in self.terms if term.kind == WORD), None)

    def company_over(self, term: Term) -> list[Term]:
        """The words of the nearest line with a legal form that stands just above a term, or holds it."""
        over = (n for n, top in enumerate(self.tops) if 0 <= self.tops[term.line] - top <= BLOCK_INCHES)
        line = max(
            (n for n in over if has_legal_form(self.lines[n])), key=self.tops.__getitem__, default=None
        )
        return [term for term in self.terms if term.line == line and term.kind == WORD]

    def as_json(self) -> dict[str, Any]:
        return {"terms": self.terms, "lines": self.lines, "tops": self.tops, "is_slip": self.is_slip}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        terms = tuple(map(Term._make, stored["terms"]))
        return cls(terms, tuple(stored["lines"]), tuple(stored["tops"]), stored["is_slip"])

    def packed(self) -> bytes:
        return zlib.compress(json.dumps(self.as_json()).encode())

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        return cls.from_json(json.loads(zlib.decompress(data)))


def blurred(word: str) -> str:
    return word if word.isdigit() else word.translate(_ALIKE)


def key_of(seen: Sighting) -> str:
    return blurred(seen.key) if seen.kind in (WORD, NUMBER) else seen.key


def weighed(seen: Iterable[Sighting], weights: Weights) -> tuple[Letterhead, list[Row]]:
    """The letterhead, and the row of each of its lines."""
    best: dict[str, tuple[float, Sighting]] = {}
    for one in sorted(((chance(weights, s.cues), s) for s in seen), key=lambda pair: -pair[0]):
        if len(best) < MOST_TERMS or one[1].kind not in (WORD, NUMBER):
            best.setdefault(key_of(one[1]), one)
    rows = list(dict.fromkeys(s.row for _, s in best.values()))
    terms = (Term(s.kind, key, round(weight, 3), rows.index(s.row)) for key, (weight, s) in best.items())
    lines, tops = tuple(row.line.text for row in rows), tuple(round(row.top, 2) for row in rows)
    return Letterhead(tuple(terms), lines, tops, any(s.cues[SLIP] for _, s in best.values())), rows
