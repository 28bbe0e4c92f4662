"""Fits the order in which a page's phrases are read for its date, and tries it on letters set aside.

    python -m benchmarks.dates.fit DATA/letters [--write]

No date is labelled: a phrase counts as one if the page's full text has its date there.
"""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import sortroom_timestamp.paper
from benchmarks import fitting
from benchmarks.sets import labels
from sortroom import open_scan
from sortroom.dates import Grammar
from sortroom_timestamp.paper import promise, ranking

MISSED = 0.015  # of the dates may have too few points to be read
Cues = dict[str, float]


def phrases(path: Path) -> list[tuple[Cues, Cues, bool]]:
    """Each one's shape and place, and whether it ends in the date. None for a page without one."""
    with open_scan(path) as scan:
        page = scan.pages[0]
        layout, lines = page.upright.layout, page.text.lines(upright=True)
        best = ranking.winner(ranking.rank(lines, Grammar(order="MDY"), is_slip=False))
        if not best:
            return []
        year = best.box._replace(x=best.box.right - best.box.width / 4, width=best.box.width / 8)
        found = [
            (promise.shape_cues(p, layout), promise.place_cues(p, layout), p.box.holds_middle_of(year))
            for p in layout.phrases
            if promise.could_be_date(p) and not layout.in_paragraph(p)
        ]
    return found if any(is_date for _, _, is_date in found) else []


def main() -> None:
    parser = fitting.parser(__doc__)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    rows = labels(options.folder)
    with ProcessPoolExecutor() as pool:
        every = list(pool.map(phrases, [options.folder / row["file"] for row in rows]))
    aside = [fitting.is_set_aside(row["sender"] or row["file"][:8]) for row in rows]
    fitted, unseen = (
        [p for p, a in zip(every, aside, strict=True) if p and a == wanted] for wanted in (False, True)
    )
    weights = fitting.logistic(
        [(shape | place, is_date, 1) for page in fitted for shape, place, is_date in page]
    )

    def points(cues: Cues) -> float:
        return sum(weights[name] * value for name, value in cues.items())

    dates = [(points(s), points(s | p)) for page in fitted for s, p, is_date in page if is_date]
    least_shape, least = np.quantile(dates, MISSED, axis=0).round(3).tolist()
    read = [
        sorted((-points(s | p), d) for s, p, d in page if points(s) >= least_shape and points(s | p) >= least)
        for page in unseen
    ]
    places = [next((n for n, (_, is_date) in enumerate(page) if is_date), None) for page in read]
    print(f"Of {len(unseen)} pages set aside, the date is read first on {places.count(0)}", end=" ")
    print(f"and never on {places.count(None)}. {len(fitted)} were fitted.")
    if options.write:
        del weights["bias"]
        fitting.ship(
            {"weights": weights, "least": least, "least shape": least_shape},
            sortroom_timestamp.paper,
            "promise.json",
        )


if __name__ == "__main__":
    main()
