"""From what a user typed to the tokens that a document must have: exactly, or loosely."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product

from sqlalchemy import Connection

from sortroom.index.fulltext import spelling, vocabulary
from sortroom.words import storable

MOST_TERMS, MOST_CHARACTERS = 32, 1000
MOST_PHRASES = 32  # ways to spell one phrase
MOST_ALTERNATIVES = 1000  # words that a whole query may stand for: each costs a seek in the index
LONGEST_TOKEN = 200  # characters; PostgreSQL cannot index one of any length
BANK_CODE = 4  # letters at most, as inside an IBAN


@dataclass(frozen=True)
class Term:
    """A word, or a phrase in quotes."""

    text: str
    is_quoted: bool
    is_prefix: bool


@dataclass(frozen=True)
class Tokens:
    """Tokens in a row."""

    tokens: tuple[str, ...]
    is_prefix: bool = False
    is_extra: bool = False
    """Whether it is among a document's extra tokens, so that the text has it with other gaps."""


@dataclass(frozen=True)
class Clause:
    needs_all: bool
    members: tuple[Wanted, ...]


Wanted = Tokens | Clause


def _clause(needs_all: bool, members: Iterable[Wanted]) -> Wanted:
    distinct = tuple(dict.fromkeys(members))
    return distinct[0] if len(distinct) == 1 else Clause(needs_all, distinct)


def phrases(wanted: Wanted) -> Iterator[Tokens]:
    if isinstance(wanted, Tokens):
        yield wanted
    else:
        for member in wanted.members:
            yield from phrases(member)


def parse(query: str) -> list[Term]:
    """Anything is a query: all terms must occur, quotes make a phrase and a final * a prefix."""
    typed = unicodedata.normalize("NFC", storable(query[:MOST_CHARACTERS]))
    found = re.findall(r'["“„]([^"“”„]*)["“”]|([^\s"]+)', typed)
    terms = (Term(phrase or word, bool(phrase), word.endswith("*")) for phrase, word in found)
    return [term for term in terms if spelling.tokens(term.text)][:MOST_TERMS]


def as_typed(term: Term) -> Tokens:
    return Tokens(tuple(spelling.tokens(term.text)), term.is_prefix)


def exactly(terms: list[Term]) -> Wanted:
    return _clause(True, map(as_typed, terms))


def loosely(connection: Connection, terms: list[Term]) -> Wanted:
    """Also with another spelling or spacing, as a singular or plural, and inside a compound."""

    def alternatives(term: Term) -> Wanted:
        others = dict.fromkeys(_alternatives(connection, term))
        return _clause(False, [as_typed(term), *islice(others, MOST_ALTERNATIVES // len(terms))])

    def run_of(run: list[Term]) -> Wanted:
        joined = "".join(token for term in run for token in spelling.pieces(term.text))
        apart = _clause(True, map(alternatives, run))
        together = Tokens((joined,), run[-1].is_prefix, is_extra=True)
        is_new = spelling.is_number(joined) and not spelling.is_unspaced(joined)
        return _clause(False, [apart, together]) if is_new else apart

    return _clause(True, map(run_of, _runs(terms)))


def _runs(terms: list[Term]) -> Iterator[list[Term]]:
    """The groups of what may be one number stay together. Any other term is a run by itself."""
    shapes = "".join(
        "9" if re.search(r"\d", term.text) else "a" if len(term.text) <= BANK_CODE else "-" for term in terms
    )
    return (terms[run.start() : run.end()] for run in re.finditer(r"9(?:a?9)*|.", shapes))


def _alternatives(connection: Connection, term: Term) -> Iterator[Tokens]:
    if spelling.is_unspaced(term.text):
        yield Tokens(tuple(spelling.pieces(term.text)), term.is_prefix, is_extra=True)
        return
    words = spelling.TOKEN.findall(term.text)
    if not words:
        return
    *leading, last = ([spelling.folded(word), *_spelled(connection, word)] for word in words)
    if term.is_prefix:
        last += [
            each for key in spelling.spellings(words[-1]) for each in vocabulary.beginning(connection, key)
        ]
        last = [last[0], *(each for each in last if not each.startswith(last[0]))]
    elif not term.is_quoted:
        last += _related(connection, words[-1], inside=not leading)
    choices = (dict.fromkeys(each) for each in (*leading, last))
    for tokens in islice(product(*choices), MOST_PHRASES if leading else None):
        yield Tokens(tokens, term.is_prefix and tokens[-1] == last[0])
    if leading and not term.is_quoted and not term.is_prefix:  # e-mail and email
        yield from (Tokens((word,)) for word in _spelled(connection, "".join(words)))


def _spelled(connection: Connection, word: str) -> list[str]:
    keys = spelling.spellings(word)
    return [*(key for key in keys if spelling.TOKEN.fullmatch(key)), *vocabulary.spelled(connection, keys)]


def _related(connection: Connection, word: str, *, inside: bool) -> list[str]:
    keys = spelling.spellings(word)
    singulars = [singular for key in keys for singular in spelling.singulars(key)]
    related = vocabulary.spelled(
        connection, [*singulars, *(many for key in keys for many in spelling.plurals(key))]
    )
    elements = dict.fromkeys([*keys, *singulars] if inside else [])
    return related + [compound for key in elements for compound in vocabulary.containing(connection, key)]
