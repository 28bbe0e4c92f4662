"""Pose voting. One pair of keypoints implies a whole pose, and true pairs imply the same one."""

import numpy as np

from sortroom_logo import poses
from sortroom_logo.ink import Array

# Two pairs agree if one's pose puts the other within this many template pixels of its place, plus
# this share of the distance between them, and if their scale and angle differ by less than this share.
SLACK, DRIFT, ZOOM_TOLERANCE = 3.0, 0.25, 0.45
# Distinct keypoints that must agree. Two often do by chance.
LEAST_VOTES = 3
# Squared template pixels: how far apart two keypoints must be to say more about the zoom than each alone.
OWN_ZOOM_WEIGHT = 30.0


def vote(taught: Array, seen: Array, ballots: Array, count: int) -> list[tuple[int, Array]]:
    """The best pose in each of the `count` best ballots.

    Row i pairs the keypoint frames `taught[i]` and `seen[i]`, and votes in ballot `ballots[i]`.
    """
    order = np.argsort(ballots, kind="stable")
    taught, seen, ballots = taught[order], seen[order], ballots[order]
    source, target = taught[:, 0] + 1j * taught[:, 1], seen[:, 0] + 1j * seen[:, 1]
    zoom = seen[:, 2] / taught[:, 2] * np.exp(1j * (seen[:, 3] - taught[:, 3]))
    first, second = _agreeing(source, target, zoom, ballots)
    support = np.bincount(first, minlength=len(ballots))
    ranked = np.argsort(-support, kind="stable")
    leaders = ranked[np.sort(np.unique(ballots[ranked], return_index=True)[1])]
    results = []
    for leader in leaders[: 3 * count]:
        voters = second[first == leader]
        votes = min(len(np.unique((points[voters] / 2).round())) for points in (source, target))
        if votes >= LEAST_VOTES:
            results.append(
                (votes, int(ballots[leader]), _fitted(source[voters], target[voters], zoom[voters]))
            )
    return [(ballot, pose) for _, ballot, pose in sorted(results, key=lambda result: -result[0])[:count]]


def _agreeing(source: Array, target: Array, zoom: Array, ballots: Array) -> tuple[Array, Array]:
    """Every two rows of one ballot that agree. The ballots are sorted."""
    starts = np.searchsorted(ballots, ballots)
    sizes = np.searchsorted(ballots, ballots, side="right") - starts
    first = np.repeat(np.arange(len(ballots)), sizes)
    second = np.arange(len(first)) - np.repeat(np.cumsum(sizes) - sizes - starts, sizes)
    alike = abs(zoom[second] - zoom[first]) < ZOOM_TOLERANCE * abs(zoom)[first]
    first, second = first[alike], second[alike]
    step = source[second] - source[first]
    near = abs((target[second] - target[first]) / zoom[first] - step) < SLACK + DRIFT * abs(step)
    return first[near], second[near]


def _fitted(source: Array, target: Array, zoom: Array) -> Array:
    """The least-squares similarity, steadied by the keypoints' own scales and angles."""
    spread, weight = source - source.mean(), OWN_ZOOM_WEIGHT * len(zoom)
    moment = np.vdot(spread, target - target.mean()) + weight * zoom.mean()
    fitted = moment / (np.vdot(spread, spread).real + weight)
    return poses.similarity(complex(fitted), complex(source.mean()), complex(target.mean()))
