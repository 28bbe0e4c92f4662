"""What suggests that a word or a number on a page is its sender's own."""

from collections import Counter
from collections.abc import Iterator
from math import exp, log, log1p
from statistics import median
from typing import NamedTuple

from .blocks import Row, has_legal_form
from .identifiers import DOMAIN, IBAN, PHONE
from .model import SLIP

WORD, NUMBER = "word", "number"


class Sighting(NamedTuple):
    kind: str
    key: str
    shown: str
    row: Row
    cues: dict[str, float]


def sightings(rows: list[Row], is_slip: bool) -> Iterator[Sighting]:
    """Each word, number and identifier on the page, from the top down."""
    if not rows:
        return
    repeats = Counter(word for row in rows for word in set(row.own_words))
    hosts = " ".join(i.key for row in rows for i in row.identifiers if i.kind == DOMAIN)
    for row, cues in zip(rows, _row_cues(rows, is_slip), strict=True):
        for found in row.identifiers:
            kinds = {"identifier": 1, "phone": found.kind == PHONE, "domain": found.kind == DOMAIN}
            yield Sighting(*found, row, cues | kinds | {"iban": found.kind == IBAN})
        taken = " ".join(found.shown.lower().replace(" ", "") for found in row.identifiers)
        for place, word in enumerate(row.own_words):
            if word not in taken or word.isalpha():
                own = {
                    "digits": not word.isalpha(),
                    "long number": word.isdigit() and len(word) > 5,
                    "two letters": len(word) == 2,
                    "three letters": len(word) == 3,
                    "opens its line": place == 0,
                    "repeats": log(min(repeats[word], 4)),
                    "in a domain": len(word) > 2 and word in hosts,
                }
                yield Sighting(WORD if word.isalpha() else NUMBER, word, word, row, cues | own)


def _row_cues(rows: list[Row], is_slip: bool) -> Iterator[dict[str, float]]:
    usual = median(row.height for row in rows)
    named = [row for row in rows if row.is_named and not row.has_figures] or rows
    addresses = [*{id(row.block): row.block for row in rows if row.is_address}.values()]
    for row in rows:
        place = row.block.index(row)
        above, below = row.block[:place], row.block[place + 1 : place + 6]
        opens = not any(other.is_named for other in above)
        over_address, is_first = any(o.is_address for o in below[:3]), row.block in addresses[:1]
        depth, rank = max(row.top - named[0].top, 0), sum(other.bottom < row.bottom for other in named)
        label = row.before if row.before and not row.before.own_words else None
        yield {
            "top inch": exp(-depth / 0.5),
            "depth": log1p(depth),
            "first line": 1 / (1 + rank),
            "rank": log1p(rank),
            "size": max(min(log(row.height / usual), 1), -0.5),
            "opens its block": opens,
            "over an address": over_address,
            "names an address": opens and over_address,
            "names the first address": opens and over_address and is_first,
            "in the first address": is_first and place < 6,
            "in a later address": not is_first and row.block in addresses,
            "over an identifier": any(other.identifiers for other in below),
            "names an identifier": opens and any(other.identifiers for other in below),
            "beside an identifier": bool(row.identifiers),
            "alone": len(row.block) == 1,
            "is an address": row.is_address,
            "legal form": has_legal_form(row.text),
            "in a paragraph": any(other.is_prose for other in (*above[-2:], *below[:2])),
            "figures": row.has_figures,
            "addressee": is_for_addressee(row),
            "labelled": label is not None,
            "in a row": row.before is not None,
            "label of its own": ":" in row.text,
            "words": log(len(row.words) or 1),
            "stock": 1 - len(row.own_words) / (len(row.words) or 1),
            "capitals": row.line.text.isupper(),
            "lower case": row.line.text.islower(),
            "doubt": 1 - row.line.confidence,
            SLIP: is_slip,
        }


def is_for_addressee(row: Row) -> bool:
    place = row.block.index(row)
    near = row.block[max(place - 4, 0) : place + 2]
    return any(r.addresses_someone or (r.before is not None and r.before.addresses_someone) for r in near)
