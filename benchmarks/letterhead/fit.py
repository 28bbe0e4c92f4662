"""Fits the letterhead analyzer's two logistic models, and tries them on senders that the fit has not seen.

    python -m benchmarks.letterhead.fit CACHE DATA/invoices DATA/sroie ... PRINTED/invoices [--write]

A term is its sender's own if it recurs on that sender's pages and on no other's, so no word is labelled.
Pairs of pages come from replays of each set, in which a sender's first page and a few later ones are taught.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import sortroom_letterhead
from benchmarks import fitting
from benchmarks.fitting import Example
from benchmarks.letterhead.offices import office_mail
from benchmarks.letterhead.pages import Known, pages_of
from sortroom_letterhead.blocks import rows_of
from sortroom_letterhead.comparing import compare
from sortroom_letterhead.cues import Sighting, sightings
from sortroom_letterhead.letterhead import Letterhead, key_of, weighed
from sortroom_letterhead.memory import Memory
from sortroom_letterhead.model import SHEET, SLIP, Model, Weights
from sortroom_letterhead.reading import FAINT_HOPE
from sortroom_letterhead.verdict import fits, weigh

OFFICES, REPLAYS, RETAUGHT, PENALTY = 24, 6, 0.1, 1e-4
APART = 0.7  # how freely the weights for slips and for sheets may differ
Page = tuple[Known, list[list[Sighting]]]


def logistic(sets: list[list[Example]]) -> Weights:
    """Each set counts the same."""
    examples = [(c, label, w / total) for s in sets if (total := sum(e[2] for e in s)) for c, label, w in s]
    names, x, y, w = fitting.table(examples)
    on_slip = x[:, [names.index(SLIP)]]
    x = np.hstack([x, x * on_slip * APART, x * (1 - on_slip) * APART])
    both, *own = fitting.coefficients(x, y, w, PENALTY).reshape(3, -1)
    fitted = ((both + APART * each).round(3).tolist() for each in own)
    return {
        kind: dict(zip(names, each, strict=True)) for kind, each in zip((SLIP, SHEET), fitted, strict=True)
    }


def term_examples(pages: list[Page]) -> Iterator[Example]:
    shown: dict[str, Counter[str]] = defaultdict(Counter)
    for known, views in pages:
        for key in {key_of(seen) for view in views for seen in view}:
            shown[key][known.sender or known.file] += 1
    sizes = Counter(known.sender for known, _ in pages)
    for known, views in pages:
        if known.sender and (size := sizes[known.sender]) > 1:
            for seen in (seen for view in views for seen in view):
                holders = shown[key_of(seen)]
                yield seen.cues, (len(holders) == 1) * (holders[known.sender] - 1) / (size - 1), 1 / size


def letterheads(pages: list[Page], terms: Weights) -> list[tuple[Known, list[Letterhead]]]:
    heads = ((known, [weighed(view, terms)[0] for view in views if view]) for known, views in pages)
    return [(known, each) for known, each in heads if each]


def pair_examples(pages: list[tuple[Known, list[Letterhead]]]) -> Iterator[Example]:
    sizes = Counter(known.sender or known.file for known, _ in pages)
    for seed in range(REPLAYS):
        chance, memory = random.Random(seed), Memory()
        for known, heads in chance.sample(pages, len(pages)):
            head = chance.choice(heads)
            for sender in memory.candidates(head):
                cues = max((c.cues for c in compare(head, sender, memory)), key=lambda cues: cues["joint"])
                yield cues, sender == known.sender, sizes[known.sender or known.file] ** -0.5
            if known.sender and (known.sender not in memory.heads or chance.random() < RETAUGHT):
                memory.remember(known.sender, [*memory.heads.get(known.sender, ()), heads[-1]])


def fit(groups: list[list[list[Page]]]) -> Model:
    """A group is one real set, or all the made-up offices."""
    terms = logistic([[e for pages in group for e in term_examples(pages)] for group in groups])
    pairs = [[e for pages in group for e in pair_examples(letterheads(pages, terms))] for group in groups]
    return Model(terms, logistic(pairs))


def replay(pages: list[Page], model: Model) -> str:
    """By words alone, with a clerk who names whatever is not filed right. Counts the set-aside senders."""
    memory, counts = Memory(), Counter[str]()
    mail = [(known, heads) for known, heads in letterheads(pages, model.terms) if known.sender]
    for known, heads in random.Random(0).sample(mail, len(mail)):
        verdicts = [weigh(head, fits(head, memory, pairs=model.pairs), memory) for head in heads]
        winner = next((verdict for verdict in verdicts if verdict.hope < FAINT_HOPE), verdicts[-1]).winner
        is_right = winner and winner.sender == known.sender
        if known.is_set_aside:
            counts.update(pages=1, repeats=known.sender in memory.heads, right=bool(is_right))
            counts["misfiled"] += bool(winner and not is_right)
        if not is_right:
            memory.remember(known.sender, [*memory.heads.get(known.sender, ()), heads[-1]])
    return "{right} of {repeats} repeats right, {misfiled} of {pages} pages misfiled".format_map(counts)


def seen(pages: list[Known]) -> list[Page]:
    return [(p, [[*sightings(rows_of(lines, p.inches), p.is_slip)] for lines in p.readings]) for p in pages]


def main() -> None:
    parser = fitting.parser(__doc__)
    parser.add_argument("cache", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    options = parser.parse_args()
    sets = {folder: seen(pages_of(folder, options.cache)) for folder in options.folders}
    tuning = [[[page for page in pages if not page[0].is_set_aside]] for pages in sets.values()]
    model = fit([*tuning, [seen(office_mail(seed)) for seed in range(OFFICES)]])
    for name, pages in sets.items():
        print(f"{name}: {replay(pages, model)}")
    if options.write:
        fitting.ship(model._asdict(), sortroom_letterhead, "model.json")


if __name__ == "__main__":
    main()
