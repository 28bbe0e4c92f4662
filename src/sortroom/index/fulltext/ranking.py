"""Ranking what has matched, and showing where."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from heapq import merge

from sortroom.index.fulltext import spelling
from sortroom.index.fulltext.query import Term, Tokens, Wanted, as_typed, phrases
from sortroom.words import phrase_pattern

SATURATION, LENGTH_WEIGHT = 1.2, 0.75  # BM25's usual k1 and b
TYPICAL_LENGTH = 2000  # characters: one page
ABOUT_WEIGHT = 3  # a match in the name, the sender or a finding counts as this many in the text
SNIPPET_BEFORE, SNIPPET_LENGTH = 50, 180  # characters
FEW_PHRASES = 20  # up to here one pattern is quicker than looking up each word of the text


def _pattern(phrase: Tokens) -> str:
    if phrase.is_extra:
        return r"[\W_]*".join("".join(phrase.tokens))
    return phrase_pattern(phrase.tokens, prefix=phrase.is_prefix)


def scorer(terms: list[Term]) -> Callable[[str, str], tuple[int, float]]:
    """First how many terms have the very accents that were typed; then BM25.

    That is without the weight for rarity, which costs a count over the whole index for each term.
    """
    patterns = [re.compile(_pattern(as_typed(term))) for term in terms]
    typed = [word for term in terms for word in spelling.TOKEN.findall(term.text.lower())]

    def score(about: str, text: str) -> tuple[int, float]:
        whole = f"{about} {text}".lower()
        about, text = spelling.folded(about), spelling.folded(text)
        damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * len(text) / TYPICAL_LENGTH)
        counts = (len(each.findall(text)) + ABOUT_WEIGHT * len(each.findall(about)) for each in patterns)
        return sum(word in whole for word in typed), sum(count / (count + damping) for count in counts)

    return score


def finder(wanted: Wanted) -> Callable[[str], Iterator[tuple[int, int]]]:
    """Gives the start and end of each match in a folded text."""
    every = list(phrases(wanted))
    plain = [p for p in every if len(p.tokens) == 1 and not (p.is_prefix or p.is_extra)]
    words = {phrase.tokens[0] for phrase in plain} if len(plain) > FEW_PHRASES else set()
    pattern = re.compile(
        "|".join(_pattern(p) for p in every if " ".join(p.tokens) not in words or p.is_extra) or "(?!)"
    )

    def spans(text: str) -> Iterator[tuple[int, int]]:
        looked_up = (
            found.span() for found in spelling.TOKEN.finditer(text if words else "") if found[0] in words
        )
        return merge((found.span() for found in pattern.finditer(text)), looked_up)

    return spans


def snipper(wanted: Wanted) -> Callable[[str], tuple[str, ...]]:
    """Gives the text around the first match, in pieces of which every second is a match."""
    spans = finder(wanted)

    def snippet(text: str) -> tuple[str, ...]:
        text = unicodedata.normalize("NFC", text)
        folded = spelling.folded(text)
        first = next(spans(folded), (0, 0))[0]
        start = re.compile(r"\A|(?<=\s)|\Z").search(text, max(first - SNIPPET_BEFORE, 0), first)
        offset = start.start() if start else first
        shown, position = text[offset : offset + SNIPPET_LENGTH], 0
        pieces = ["…" * (offset > 0)]
        for begin, end in spans(folded[offset : offset + SNIPPET_LENGTH]):
            if begin >= position:
                pieces[-1] += shown[position:begin]
                pieces += [shown[begin:end], ""]
                position = end
        pieces[-1] += shown[position:] + "…" * (offset + SNIPPET_LENGTH < len(text))
        return tuple(re.sub(r"\s+", " ", piece) for piece in pieces)

    return snippet
