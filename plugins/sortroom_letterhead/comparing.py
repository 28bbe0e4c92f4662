"""How far a page agrees with what one sender has shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.utils import default_process

from .cues import NUMBER, WORD
from .identifiers import COMPANY, VAT
from .letterhead import Letterhead, Term
from .memory import Memory
from .model import SLIP

# Similarities, of 100, at which two terms count for nothing and for all. One letter in four is another name.
UNLIKE, ALIKE = 76, 92
SHORTEST_PART, PART = 5, 0.75  # characters, and likeness, of a term inside a longer one that lost its spaces


@dataclass(frozen=True)
class Comparison:
    """Of a page with one of a sender's letterheads."""

    cues: dict[str, float]
    agreeing: Term
    """The page's term that speaks most for the sender."""
    matched: tuple[Letterhead, Term]
    """The sender's letterhead, and its term that `agreeing` agrees with."""
    strange: Term
    """The page's heaviest word that the sender has never shown, or only in passing."""


def likeness(ours: list[str], theirs: list[str]) -> NDArray[np.float32]:
    whole = process.cdist(ours, theirs, scorer=fuzz.ratio, score_cutoff=UNLIKE)
    rows, columns = np.array(ours)[:, None], np.array(theirs)[None]
    is_long = np.minimum(np.char.str_len(rows), np.char.str_len(columns)) >= SHORTEST_PART
    is_part = is_long & ((np.char.find(rows, columns) >= 0) | (np.char.find(columns, rows) >= 0))
    return np.asarray(np.clip((whole - UNLIKE) / (ALIKE - UNLIKE), PART * is_part, 1), np.float32)


def _kinds(head: Letterhead) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which terms are words, and which identifiers."""
    kinds = np.array([term.kind for term in head.terms])
    return kinds == WORD, (kinds != WORD) & (kinds != NUMBER)


def compare(page: Letterhead, sender: str, memory: Memory) -> Iterator[Comparison]:
    heads = memory.heads[sender]
    places = {key: n for n, key in enumerate(dict.fromkeys(key for head in heads for key in head.weights))}
    whole = likeness([*page.weights], [*places])
    known, weights = whole.max(axis=1), np.array([term.weight for term in page.terms])
    # What several other senders have shown is stationery. What one has may be that very sender's name.
    ours = np.maximum(weights - [memory.rivalry(key, sender, but=1) for key in page.weights], 0)
    is_word, is_identifier = _kinds(page)
    our_words = ours * is_word
    new = our_words * (1 - known)
    for head in heads:
        table = whole[:, [places[key] for key in head.weights]]
        theirs = np.array([memory.claim(term, sender) for term in head.terms])
        words, identifiers = _kinds(head)
        pairs, found = table * np.sqrt(np.outer(weights, theirs)), table.max(axis=0)
        joint, lack = pairs.max(axis=0), (theirs * words * (1 - found)).max()
        their_name, our_name = (theirs * words).max() + 0.05, our_words.max() + 0.05
        agreeing, met = (int(n) for n in np.unravel_index(pairs.argmax(), pairs.shape))
        elsewhere = np.array([term.line != head.terms[met].line for term in head.terms])
        here, there = page.terms[agreeing].line, head.terms[met].line
        fallen = theirs - (table * weights[:, None]).max(axis=0)
        risen = ours - (table * [*head.weights.values()]).max(axis=1)
        cues = {
            "swapped": min((fallen * words).max(), (risen * is_word).max()),
            "other identifier": min(
                (theirs * identifiers * (1 - found)).max(), (ours * is_identifier * (known < 1)).max()
            ),
            "other lines": log((joint**2 * elsewhere).sum() + 0.02),
            "same line": fuzz.ratio(page.lines[here], head.lines[there], processor=default_process) / 100,
            "moved": min(abs(page.tops[here] - head.tops[there]), 2),
            "theirs": (theirs**2 * found).sum() / ((theirs**2).sum() + 0.02),
            "ours": (ours**2 * known).sum() / ((ours**2).sum() + 0.02),
            "joint": log((joint**2).sum() + 0.02),
            "best word": (joint * words).max(),
            "best identifier": (joint * identifiers * (found == 1)).max(),
            "same number": (
                joint * [term.kind in (VAT, COMPANY) for term in head.terms] * (found == 1)
            ).max(),
            "their name": (theirs * words * found).max() / their_name,
            "our name": (our_words * known).max() / our_name,
            "lack": lack / their_name,
            "new": new.max() / our_name,
            "replaced": min(lack, new.max()),
        }
        plain = {name: float(value) for name, value in cues.items()} | {SLIP: page.is_slip}
        yield Comparison(
            plain,
            page.terms[agreeing],
            (head, head.terms[met]),
            page.terms[np.maximum(new, risen * is_word).argmax()],
        )
