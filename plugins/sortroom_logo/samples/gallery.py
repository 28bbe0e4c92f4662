"""The taught samples, indexed so that a page's features find their few likely owners."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sortroom import Sample
from sortroom_logo import poses
from sortroom_logo.features import OUTLINE_SIDE, Keypoints, Outlines, elongations
from sortroom_logo.ink import Array, Rect
from sortroom_logo.samples.artwork import Rendition
from sortroom_logo.samples.voting import vote

# Descriptors up to which comparing all is quicker than a k-d forest, and that forest's settings.
EXHAUSTIVE_UP_TO = 6000
FOREST, FOREST_SEARCH = {"algorithm": 1, "trees": 4}, {"checks": 64}
# Nearest descriptors that each keypoint votes for, and their greatest distance (a descriptor is 512 long).
NEIGHBOURS, FARTHEST = 3, 310
# Guesses of each kind that are verified on a page, whatever the number of senders.
KEYPOINT_GUESSES, OUTLINE_GUESSES, LOOKALIKES = 6, 5, 4
# Correlation of outlines from which a zone is worth verifying, and from which two samples look alike.
LIKELY_OUTLINE, LOOKALIKE_OUTLINE = 0.5, 0.7


@dataclass(frozen=True, eq=False)
class Entry:
    sample: Sample
    rendition: Rendition


@dataclass(frozen=True)
class Guess:
    entry: Entry
    pose: Array


class Gallery:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        renditions = [entry.rendition for entry in entries]
        self._points = Keypoints.joined([r.keypoints for r in renditions])
        self._point_owners = np.repeat(np.arange(len(entries)), [len(r.keypoints.frames) for r in renditions])
        self._descriptors = self._points.descriptors.astype(np.float32)
        self._forest = None
        if len(self._descriptors) > EXHAUSTIVE_UP_TO:
            cv2.setRNGSeed(0)  # so that every worker grows the same trees
            self._forest = cv2.flann.Index(self._descriptors, dict(FOREST))
        self._parts = np.concatenate([np.empty((0, 4), int), *(r.parts for r in renditions)])
        self._part_owners = np.repeat(np.arange(len(entries)), [len(r.parts) for r in renditions])
        shapes = np.concatenate([np.empty((0, OUTLINE_SIDE**2), "f"), *(r.outlines for r in renditions)])
        self._outlines = Outlines(shapes, elongations(self._parts))

    def by_keypoints(self, views: list[Keypoints]) -> list[Guess]:
        """The poses that most keypoints agree on. Each view votes apart."""
        points = Keypoints.joined(views)
        if not len(points.frames) or len(self._descriptors) <= NEIGHBOURS:
            return []
        nearest, distances = self._nearest(points.descriptors.astype(np.float32))
        seen, rank = np.nonzero(distances < FARTHEST**2)
        taught = nearest[seen, rank]
        view = np.repeat(np.arange(len(views)), [len(v.frames) for v in views])[seen]
        ballots = self._point_owners[taught] * len(views) + view
        winners = vote(self._points.frames[taught], points.frames[seen], ballots, KEYPOINT_GUESSES)
        return [Guess(self.entries[ballot // len(views)], pose) for ballot, pose in winners]

    def by_outline(self, ink: Array, rects: list[Rect]) -> list[Guess]:
        """The samples, or parts of them, whose overall shape is most like one of the rectangles'."""
        if not rects or not self.entries:
            return []
        best, rows = self._outlines.closest(Outlines.turned(ink, rects))
        guesses = []
        for part in np.argsort(-best, kind="stable")[:OUTLINE_GUESSES]:
            if best[part] >= LIKELY_OUTLINE:
                zone, turns = divmod(int(rows[part]), 4)
                pose = poses.onto(Rect(*self._parts[part].tolist()), rects[zone], turns)
                guesses.append(Guess(self.entries[self._part_owners[part]], pose))
        return guesses

    def lookalikes(self, entry: Entry, pose: Array) -> list[Guess]:
        """Other senders' samples that look like this one, laid where it was found."""
        whole = entry.rendition.template.rect
        alike, _ = self._outlines.closest(
            Outlines(entry.rendition.outlines[:1], elongations(np.array([whole])))
        )
        parts = np.flatnonzero(alike >= LOOKALIKE_OUTLINE)
        guesses = []
        for part in parts[np.argsort(-alike[parts], kind="stable")]:
            other = self.entries[self._part_owners[part]]
            if other.sample.path.parent != entry.sample.path.parent:
                guesses.append(Guess(other, pose @ poses.onto(Rect(*self._parts[part].tolist()), whole)))
        return guesses[:LOOKALIKES]

    def _nearest(self, queries: Array) -> tuple[Array, Array]:
        """Indices and squared distances of each query's nearest descriptors."""
        if self._forest is not None:
            return self._forest.knnSearch(queries, NEIGHBOURS, params=dict(FOREST_SEARCH))
        products = queries @ self._descriptors.T  # all have one length, so the largest is the nearest
        rows = np.arange(len(queries))
        nearest = np.empty((len(queries), NEIGHBOURS), np.intp)
        for rank in range(NEIGHBOURS):
            nearest[:, rank] = products.argmax(axis=1)
            products[rows, nearest[:, rank]] = 0
        return nearest, np.square(queries[:, None] - self._descriptors[nearest]).sum(axis=2)
