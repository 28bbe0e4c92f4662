"""The fitted numbers. `python -m benchmarks.letterhead.fit` makes them."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from math import exp
from typing import NamedTuple

SLIP, SHEET = "slip", "sheet"
Weights = Mapping[str, Mapping[str, float]]
"""Of each cue, on a till slip and on a sheet."""


class Model(NamedTuple):
    terms: Weights
    """For whether a term is its sender's own."""
    pairs: Weights
    """For whether two pages have the same sender."""


@cache
def shipped() -> Model:
    return Model(**json.loads(files(__package__).joinpath("model.json").read_bytes()))


def chance(weights: Weights, cues: Mapping[str, float]) -> float:
    kind = weights[SLIP if cues[SLIP] else SHEET]
    return 1 / (1 + exp(-kind["bias"] - sum(kind[name] * value for name, value in cues.items())))
