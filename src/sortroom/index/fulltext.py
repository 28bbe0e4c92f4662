"""Queries in words: parsing what a user typed, matching it in either database, ranking and snippets."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

from sqlalchemy import ColumnElement, Select, column, func, literal_column, select, table

from sortroom.index.schema import documents
from sortroom.words import fold, phrase_pattern, storable, words

MOST_TERMS, MOST_CHARACTERS = 32, 1000
SATURATION, LENGTH_WEIGHT = 1.2, 0.75  # BM25's usual k1 and b
TYPICAL_LENGTH = 2000  # characters: one page
ABOUT_WEIGHT = 3  # a match in the name, the sender or a finding counts as this many in the text
SNIPPET_BEFORE, SNIPPET_LENGTH = 50, 180  # characters
MOST_SEEKS = 400  # FTS5 seeks this many ids in the time that it takes to pass over a million

_SEARCH = table("search", column("rowid"), column("search"))


@dataclass(frozen=True)
class Term:
    """A word, or a phrase in quotes."""

    text: str
    prefix: bool

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(phrase_pattern(words(self.text), prefix=self.prefix))


def parse(query: str) -> list[Term]:
    """Anything is a query: all terms must occur, quotes make a phrase and a final * a prefix."""
    typed = unicodedata.normalize("NFKC", storable(query[:MOST_CHARACTERS]))
    found = re.findall(r'["“„]([^"“”„]*)["“”]|([^\s"]+)', typed)
    return [Term(phrase or word, word.endswith("*")) for phrase, word in found if words(phrase or word)][
        :MOST_TERMS
    ]


def _periods(since: str, until: str) -> list[str]:
    """The fewest year and month facets that cover a range of dates."""
    facets = []
    for year in range(int(since[:4]), int(until[:4]) + 1):
        months = [f"m{year:04}{m:02}" for m in range(1, 13) if since[:7] <= f"{year:04}-{m:02}" <= until[:7]]
        facets += [f"y{year:04}"] if len(months) == 12 else months
    return facets


def sqlite_matches(
    terms: list[Term], names: Mapping[str, Sequence[str]], dates: tuple[str, str] | None
) -> tuple[Select[Any], ColumnElement[Any]]:
    """The ids that match, and the column to order them by.

    The filters are repeated as facets, so that FTS5 passes over a common word's other documents itself.
    """
    letters = {"sender": "s", "department": "d", "status": "t"}
    facets = [[letters[key] + name.encode().hex() for name in values] for key, values in names.items()]
    facets += [_periods(*dates)] if dates else []
    wanted = " AND ".join(f'"{term.text}"' + "*" * term.prefix for term in terms)
    expression = f"{{about text}}: ({wanted})" + "".join(
        f" AND facets: ({' OR '.join(f) or 'none'})" for f in facets
    )
    # The sum hides the rowid from the planner, which would otherwise run the match once for each document.
    joined = _SEARCH.join(documents, documents.c.id == _SEARCH.c.rowid + 0)
    return select(documents.c.id).select_from(joined).where(
        _SEARCH.c.search.op("MATCH")(expression)
    ), _SEARCH.c.rowid


def sqlite_id(terms: list[Term], count: int) -> ColumnElement[int]:
    """What to test against a list of `count` ids: FTS5 seeks a few, and passes over its matches for many."""
    seek = count <= MOST_SEEKS and not any(term.prefix for term in terms)  # each seek expands a prefix anew
    return _SEARCH.c.rowid if seek else _SEARCH.c.rowid + 0


def postgresql_matches(terms: list[Term]) -> tuple[Select[Any], ColumnElement[Any]]:
    def query(term: Term) -> ColumnElement[Any]:
        plain = func.plain_words(term.text)
        if term.prefix:
            return func.to_tsquery("simple", func.quote_literal(plain).concat(":*"))
        return func.phraseto_tsquery("simple", plain)

    wanted = reduce(lambda a, b: a.op("&&")(b), map(query, terms))
    return select(documents.c.id).where(
        literal_column("words").bool_op("@@")(wanted.self_group())
    ), documents.c.id


def score(terms: list[Term], about: str, text: str) -> float:
    """BM25 without the weight for rarity, which costs a count over the whole index for each term."""
    about, text = fold(about), fold(text)
    damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * len(text) / TYPICAL_LENGTH)
    counts = (len(t.pattern.findall(text)) + ABOUT_WEIGHT * len(t.pattern.findall(about)) for t in terms)
    return sum(count / (count + damping) for count in counts)


def snippet(terms: list[Term], text: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFC", text)
    plain = fold(text)
    first = min((found.start() for term in terms if (found := term.pattern.search(plain))), default=0)
    start = re.compile(r"\A|(?<=\s)|\Z").search(text, max(first - SNIPPET_BEFORE, 0), first)
    position = start.start() if start else first
    end = position + SNIPPET_LENGTH
    pieces = ["…" * (position > 0)]
    for found in re.compile("|".join(term.pattern.pattern for term in terms)).finditer(plain, position, end):
        pieces[-1] += text[position : found.start()]
        pieces += [text[found.start() : found.end()], ""]
        position = found.end()
    pieces[-1] += text[position:end] + "…" * (end < len(text))
    return tuple(re.sub(r"\s+", " ", piece) for piece in pieces)
