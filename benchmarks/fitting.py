"""What the scripts that fit shipped numbers share."""

import argparse
import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

Example = tuple[Mapping[str, float], float, float]  # cues, label, weight
Bounds = tuple[float | None, float | None]


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    made.add_argument("--write", action="store_true", help="replace the shipped numbers")
    return made


def is_set_aside(group: str) -> bool:
    """For a third of all senders, cameras or documents, which no fit sees."""
    return hashlib.sha256(group.encode()).digest()[0] % 3 == 0


def balanced(sets: Sequence[Sequence[Example]]) -> list[Example]:
    """The positive examples of each set count the same."""
    totals = [sum(label * weight for _, label, weight in each) for each in sets]
    return [(c, label, w / total) for each, total in zip(sets, totals, strict=True) for c, label, w in each]


def coefficients(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, penalty: float, bounds: Sequence[Bounds] | None = None
) -> np.ndarray:
    """Logistic regression. All columns but the first, the bias, are held towards zero."""
    w = weights / weights.sum()

    def loss(beta: np.ndarray) -> tuple[float, np.ndarray]:
        z, held = x @ beta, np.r_[0, beta[1:]]
        value = w @ (np.logaddexp(0, z) - y * z) + penalty * held @ held / 2
        return value, x.T @ (w * (expit(z) - y)) + penalty * held

    return minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds).x


def table(examples: Sequence[Example]) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    """The cues' names, then the cues, labels and weights as arrays."""
    names = ["bias", *sorted({name for cues, _, _ in examples for name in cues})]
    x = np.array([[cues.get(name, name == "bias") for name in names] for cues, _, _ in examples], float)
    return names, x, *(np.array([example[n] for example in examples], float) for n in (1, 2))


def logistic(
    examples: Sequence[Example], penalty: float = 1e-4, bounds: Mapping[str, Bounds] | None = None
) -> dict[str, float]:
    names, *arrays = table(examples)
    limits = [(bounds or {}).get(name, (None, None)) for name in names]
    return dict(zip(names, coefficients(*arrays, penalty, limits).round(3).tolist(), strict=True))


def ship(numbers: object, package: ModuleType, name: str) -> None:
    Path(str(package.__file__)).with_name(name).write_text(json.dumps(numbers, indent=1) + "\n")
