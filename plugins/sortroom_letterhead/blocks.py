"""A page's lines, grouped into blocks, with what each line looks like."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from sortroom import Line, fold, is_stock_word

from . import identifiers

MOST_LINES = 160  # from the top, and a quarter as many from the foot: a table between them names nobody
PROSE = 6  # words in a line, half of them in lower case
LINE_GAP, INDENT, ROW = 1.0, 1.2, 0.6  # line heights: within a block; of aligned edges; within one row

_ADDRESSEE = re.compile(
    r"\W*(?:(?:(?:bill|billed|invoice|sold|ship|deliver)\W*)?to\W*$|to ?:|(?:bill|billed|sold|ship) to"
    r"|attn|attention|dear\b|mrs?\b\.? [a-z]{2}|ms\b|herrn?\b|frau\b|firma\b|monsieur|madame|an ?:|z\. ?h"
    r"|(?:billing|delivery|shipping) address|rechnungsadresse|lieferadresse|(?:customer|client|kunde)\W*$)"
)
_LEGAL = re.compile(
    r"\b(?:inc|corp|corporation|company|ltd|limited|llc|llp|plc|gmbh|ag|kg|sarl|srl|bv|ab|sdn|bhd|enterprise)\b"
)
_ADDRESS = re.compile(
    r"(?<![\d.,/-])\d{4,5},? [a-z]{3}|[a-z],? +[a-z]{2}\.? +\d{5}|\bp\.? ?o\.? box|postfach|\bjalan\b"
    r"|\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b|\d .*\b(?:st|street|road|rd|ave|avenue|drive|lane|rue)\b"
    r"|(?:str|stra(?:ss|ß)e|weg|platz|allee|gatan|straat)\.? ?\d"
)
_FIGURES = re.compile(r"\d[.,]\d\d(?!\d)|\d:\d\d|\d[/.-]\d\d?[/.-]\d\d")


@dataclass(eq=False)
class Row:
    """A line, with its edges in inches from the top left of the upright page."""

    line: Line
    left: float
    top: float
    right: float
    bottom: float
    block: list[Row] = field(default_factory=list, repr=False)
    before: Row | None = field(default=None, repr=False)
    """The nearest line to its left."""

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @cached_property
    def text(self) -> str:
        return fold(self.line.text)

    @cached_property
    def words(self) -> list[str]:
        return re.findall(r"[^\W_]+", re.sub(r"['’`´]|(?<=\b[^\W\d])[.&](?=[^\W\d]\b)", "", self.text))

    @cached_property
    def own_words(self) -> list[str]:
        """Without stock words, and without short numbers."""
        return [w for w in self.words if not is_stock_word(w) and len(w) >= (5 if w.isdigit() else 2)]

    @cached_property
    def identifiers(self) -> list[identifiers.Identifier]:
        return identifiers.find(self.line.text)

    @cached_property
    def is_named(self) -> bool:
        """Whether it has a word that could be a part of a name."""
        return any(word.isalpha() and len(word) > 2 for word in self.own_words)

    @cached_property
    def is_address(self) -> bool:
        return bool(_ADDRESS.search(self.text))

    @cached_property
    def has_figures(self) -> bool:
        """A price, a time or a date."""
        return bool(_FIGURES.search(self.text)) and not self.identifiers

    @cached_property
    def is_prose(self) -> bool:
        words = self.line.text.split()
        return len(words) >= PROSE and sum(map(str.islower, words)) >= len(words) / 2

    @cached_property
    def addresses_someone(self) -> bool:
        return bool(_ADDRESSEE.match(self.text))


def has_legal_form(line: str) -> bool:
    return bool(_LEGAL.search(fold(line)))


def rows_of(lines: Iterable[Line], inches: tuple[float, float]) -> list[Row]:
    """From the top down. Lines along a margin are left out."""
    across, down = inches
    rows = sorted(
        (
            Row(line, box.x * across, box.y * down, box.right * across, box.bottom * down)
            for line in lines
            if (box := line.box).height and not line.turns and any(map(str.isalnum, line.text))
        ),
        key=lambda row: (row.top, row.left),
    )
    del rows[MOST_LINES : -MOST_LINES // 4]
    for number, row in enumerate(rows):
        near = rows[max(number - 20, 0) : number + 20]
        above = [other for other in near if other.block and _continues(other, row)]
        row.block = above[-1].block if above else []
        row.block.append(row)
        level = (o for o in near if o.left < row.left and abs(o.bottom - row.bottom) < ROW * row.height)
        row.before = max(level, key=lambda other: other.left, default=None)
    return rows


def _continues(upper: Row, row: Row) -> bool:
    height = max(upper.height, row.height)
    offsets = upper.left - row.left, upper.right - row.right
    is_aligned = min(*map(abs, offsets), abs(sum(offsets)) / 2) < INDENT * height
    is_below = row.top - upper.top > ROW * min(upper.height, row.height)
    return is_aligned and is_below and row.top - upper.bottom < LINE_GAP * height
