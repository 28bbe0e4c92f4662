"""Fits the weighing of cuts, and tries it on stacks of documents that the fit has not seen.

    python -m benchmarks.stacks.fit CACHE DATA/letters DATA/invoices [--write]

A first page is paired with the last pages of many other documents, some of its own sender's among them. So
nothing is learnt from the order of any stack.
"""

import random
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, pairwise
from pathlib import Path

from benchmarks import fitting
from benchmarks.stacks.pages import Paper, papers_of
from sortroom import cutting
from sortroom.config import Split
from sortroom.cutting import Cues, Sheet, weighing

PAIRS, OWN_PAIRS, PENALTY, SHUFFLES = 12, 3, 3e-4, 20
# What a cue must mean on any mail, however these sets happen to use it: its least weight, or its greatest.
FOR = {"page 1": 2, "last announced": 1, "opens: salutation": 2, "ended: closing": 0.5, "ended: total": 0}
FOR |= {
    f"opens: {name}": 0
    for name in (
        "memo",
        "addressee",
        "name as salutation",
        "title",
        "address",
        "contact",
        "footer",
        "dateline",
        "emblem",
    )
}
FOR |= dict.fromkeys(
    ("other date", "other shape", "other type", "other margin", "other right margin", "other kind"), 0
)
FOR |= dict.fromkeys(("new numbers", "new in head"), 0)
AGAINST = {
    "later page": -3,
    "more announced": -2,
    "opens: continued": -1,
    "ended: continued": -1,
    "opens: lower case": -1,
}
AGAINST |= dict.fromkeys(
    ("later figure", "next number", "same date", "same numbers", "same words", "head quoted"), 0
)
AGAINST |= {f"ended: {name}": 0 for name in ("enclosure", "unsigned", "open sentence", "prose to the foot")}
BOUNDS = {name: (least, None) for name, least in FOR.items()} | {
    name: (None, most) for name, most in AGAINST.items()
}
BOUNDS |= {
    f"{name}, in {kind}": (0, None) if name in FOR else (None, 0)
    for name in BOUNDS
    for kind in ("letters", "forms")
}
Read = list[tuple[Paper, list[Sheet]]]


def examples(papers: Read) -> list[fitting.Example]:
    """First pages and later ones count the same, whatever their shares in the set."""
    dice, firsts = random.Random(0), []
    for paper, sheets in papers:
        others = [each for each in papers if each[0] is not paper]
        own = [each for each in others if paper.sender and each[0].sender == paper.sender]
        chosen = dice.sample(others, PAIRS) + dice.sample(own, min(OWN_PAIRS, len(own)))
        firsts += [weighing.cues(before[-1], sheets[0]) for _, before in chosen]
    later = [weighing.cues(*pair) for _, sheets in papers for pair in pairwise(sheets)]
    return [(cues, label, 1 / len(each)) for label, each in ((1, firsts), (0, later)) for cues in each]


def fit(sets: Iterable[Read]) -> weighing.Weights:
    return fitting.logistic([example for papers in sets for example in examples(papers)], PENALTY, BOUNDS)


def trial(papers: Read, weights: weighing.Weights) -> str:
    """On stacks of ten, at least half of whose documents have several pages."""
    dice, counts = random.Random(1), Counter()
    longer, single = (
        [sheets for _, sheets in papers if (len(sheets) > 1) == wanted] for wanted in (True, False)
    )
    for _ in range(SHUFFLES):
        heap = longer + dice.sample(single, min(len(single), len(longer)))
        dice.shuffle(heap)
        for stack in (heap[first : first + 10] for first in range(0, len(heap), 10)):
            pairs = pairwise(sheet for sheets in stack for sheet in sheets)
            chances = [1, *(weighing.chance(*pair, weights=weights) for pair in pairs)]
            plan = cutting.plan((Cues(n, first=c) for n, c in enumerate(chances, 1)), Split(auto=True))
            found, wanted = ([0, *accumulate(map(len, each))] for each in (plan.parts, stack))
            right = [run in pairwise(wanted) for run in pairwise(found)]
            asked = [bool(plan.doubt_about(part)) for part in plan.parts]
            counts.update(
                agreed=2 * len({*found[1:-1]} & {*wanted[1:-1]}),
                cuts=len(found) + len(wanted) - 4,
                exact=sum(right),
                documents=len(stack),
                parts=len(asked),
                asked=sum(asked),
                unnoticed=sum(not (a or b) for a, b in zip(right, asked, strict=True)),
            )
    shares = {"cuts": ("agreed", "cuts"), "exact": ("exact", "documents")}
    shares |= {"to review": ("asked", "parts"), "wrong and not to review": ("unnoticed", "parts")}
    return ", ".join(f"{name} {counts[a] / counts[b]:.3f}" for name, (a, b) in shares.items())


def is_set_aside(paper: Paper) -> bool:
    return fitting.is_set_aside(paper.sender or paper.name)


def main() -> None:
    parser = fitting.parser(__doc__)
    parser.add_argument("cache", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    options, sets = parser.parse_args(), {}
    for folder in options.sets:
        sets[folder.name] = [(p, [*map(Sheet.of, p.pages)]) for p in papers_of(folder, options.cache)]
    seen = {name: [each for each in papers if not is_set_aside(each[0])] for name, papers in sets.items()}
    weights = fit(seen.values())
    for name, papers in sets.items():
        unseen = [each for each in papers if is_set_aside(each[0])]
        for title, some in (("fitted", seen[name]), ("set aside", unseen)):
            print(f"{name}, {len(some)} documents {title}: {trial(some, weights)}")
    if options.write:
        fitting.ship(weights, cutting, "model.json")


if __name__ == "__main__":
    main()
