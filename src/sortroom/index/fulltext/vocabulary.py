"""Every indexed word, filed under each of its spellings and under each tail that a compound could end in."""

import re
import string
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from itertools import batched
from typing import Any

from sqlalchemy import Connection, Select, bindparam, delete, select

from sortroom.index.fulltext import spelling
from sortroom.index.schema import vocabulary

LONGEST_WORD = 45  # letters: anything longer is noise, or text without spaces
SHORTEST_ELEMENT, SHORTEST_REST = 4, 3  # letters of a word sought inside others, and of what adjoins it
MOST_LOOKED_AT = 1000  # entries that start alike, which bounds the cost of a very common element
NO_WORDS = re.compile("(ate|[ae]nt|[aeo]ry|ial|ing|ion|is[hmt]|ity|ive|i[sz]e|ous|ure|ung|e[lnr])(s|n|en)?")
"""Endings that are as long as a word: "deliv" is no element of "delivery"."""
BATCH = 5000  # keys in one statement

_V = vocabulary.c
_WHOLE = select(_V.key, _V.word).where(_V.key.in_(bindparam("keys", expanding=True)), _V.start == 0)
_STARTING: Select[Any] = (
    select(_V.key, _V.word, _V.start)
    .where(_V.key >= bindparam("first"), _V.key < bindparam("last"))
    .order_by(_V.key, _V.word)
    .limit(MOST_LOOKED_AT)
)


def printed_words(text: str) -> set[str]:
    return set(spelling.TOKEN.findall(unicodedata.normalize("NFC", text).lower().replace("i\u0307", "i")))


def entries(words: Iterable[str]) -> set[tuple[str, str]]:
    """Each spelling, with the token under which it is indexed. Numbers are left out."""
    kept = (word for word in words if 1 < len(word) <= LONGEST_WORD and not spelling.is_unspaced(word))
    lettered = (w for w in kept if w.isalpha() or not w.isascii() or 2 * sum(map(str.isalpha, w)) > len(w))
    return {(key, spelling.folded(word)) for word in lettered for key in spelling.spellings(word)}


def _rows(key: str, word: str) -> Iterator[dict[str, Any]]:
    for start in (0, *range(SHORTEST_REST, len(key) - SHORTEST_ELEMENT + 1)):
        yield {"key": key[start:], "word": word, "start": start}


def _known(connection: Connection, keys: Collection[str]) -> set[tuple[str, str]]:
    return {
        (key, word)
        for batch in batched(keys, BATCH, strict=False)
        for key, word in connection.execute(_WHOLE, {"keys": batch})
    }


def add(connection: Connection, new: set[tuple[str, str]]) -> None:
    if connection.dialect.name == "sqlite":
        adding = vocabulary.insert().prefix_with("OR IGNORE")
    else:
        from sqlalchemy.dialects.postgresql import insert

        adding = insert(vocabulary).on_conflict_do_nothing()
    rows = (row for entry in new - _known(connection, {key for key, _ in new}) for row in _rows(*entry))
    # In one order, or two writers could each wait for a word of the other's.
    for batch in batched(sorted(rows, key=lambda row: (row["key"], row["word"])), BATCH, strict=False):
        connection.execute(adding, batch)


def remove(connection: Connection, gone: Iterable[tuple[str, str]]) -> None:
    one = delete(vocabulary).where(_V.key == bindparam("k"), _V.word == bindparam("w"))
    rows = ({"k": row["key"], "w": row["word"]} for entry in gone for row in _rows(*entry))
    for batch in batched(rows, BATCH, strict=False):
        connection.execute(one, batch)


def spelled(connection: Connection, keys: Collection[str]) -> list[str]:
    """The indexed words that have one of these spellings."""
    return sorted({word for _, word in _known(connection, keys)})


def _starting(connection: Connection, key: str) -> list[Any]:
    return list(connection.execute(_STARTING, {"first": key, "last": key + "\U0010ffff"}))


def beginning(connection: Connection, key: str) -> list[str]:
    return [row.word for row in _starting(connection, key) if not row.start]


def containing(connection: Connection, key: str) -> list[str]:
    """The compounds that have this word as an element."""

    def is_element(rest: str, is_first: bool) -> bool:
        is_last = not rest or key + rest in inflected
        return (is_last and not is_first) or (len(rest) >= SHORTEST_REST and not NO_WORDS.fullmatch(rest))

    if len(key) < SHORTEST_ELEMENT or not key.isalpha():
        return []
    inflected = spelling.plurals(key)
    return [row.word for row in _starting(connection, key) if is_element(row.key[len(key) :], not row.start)]


def nearest(connection: Connection, word: str) -> list[str]:
    """Indexed words within one slip of this one, or two if it is long. The nearest come first."""
    from rapidfuzz.distance import OSA

    key = spelling.spellings(word)[0][:LONGEST_WORD]
    letters = ["", *{*string.ascii_lowercase, *string.digits, *key}]
    slips = {
        key[:at] + new + key[at + cut :] for at in range(len(key) + 1) for cut in (0, 1) for new in letters
    }
    found = set(spelled(connection, slips))
    most = 2 if len(key) >= 2 * SHORTEST_REST else 1
    for half in (key[: len(key) // 2], key[len(key) // 2 :]) if len(key) >= SHORTEST_ELEMENT else ():
        found.update(row.word for row in _starting(connection, half))  # "rn" for "m" leaves one half whole
    distances = {each: OSA.distance(key, spelling.spellings(each)[0]) for each in found}
    return sorted(
        (each for each in found if distances[each] <= most), key=lambda each: (distances[each], each)
    )
