"""What is laid over a photograph: a stamp, web addresses and credits."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from sortroom import Box, Line
from sortroom_timestamp.stamp import Stamp

_KINDS = {
    "url": re.compile(
        r"https?:|\bwww\.|\w\w\.(com|org|net|info|biz|gov|edu|io|co)\b|\w{4}\.(de|fr|nl|uk|es|it|pt|ru|cn|eu)$",
        re.IGNORECASE,
    ),
    "credit": re.compile(
        r"(?i:©|\(c\)|copyright|rights reserved|photo(graph)?(y|s? by|:)|\bfoto(grafie| ?:)|courtesy|shot on)"
        r"|^@ ?\w|^[A-Z][a-z]+( [A-Z][a-z.]*)+,? (19|20)\d\d$|^\W?\w? ?(19|20)\d\d [A-Z][a-z]+ [A-Z]"
    ),
}


@dataclass(frozen=True)
class Overlays:
    """What was read in one picture. Each credit comes after its kind."""

    stamp: Stamp | None
    credits: list[tuple[str, Line]]
    shows_a_page: bool = False

    def moved(self, move: Callable[[Box], Box]) -> Overlays:
        """Return the same with every box mapped to another frame."""
        stamp = self.stamp and replace(self.stamp, box=move(self.stamp.box))
        credits = [(kind, line.moved(move)) for kind, line in self.credits]
        return Overlays(stamp, credits, self.shows_a_page)


def overlay_kind(text: str) -> str | None:
    """Return "url" or "credit", if the text is one."""
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(text)), None)
