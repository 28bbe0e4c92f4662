"""The two ways to guess whose logo a page shows. Guesses of either are verified in the same way."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sortroom.senders import Sample

from . import artwork, paper, poses, spotting
from .artwork import Rendition
from .gallery import Entry, Gallery, Guess
from .ink import Array, Rect
from .sheet import Sheet
from .spotting import Match
from .store import Store

# Regions of a page that the paper's method classifies.
CLASSIFIED_REGIONS = 8


class DefaultMethod:
    """Keypoints and outlines."""

    def __init__(self, cache: Path) -> None:
        self._renditions = Store(cache / "renditions", _packed_renditions)
        self.gallery = Gallery([])

    def load(self, samples: Sequence[Sample]) -> None:
        loaded = self._renditions.load(samples)
        self.gallery = Gallery([Entry(s, r) for s, arrays in loaded for r in Rendition.unpack(arrays)])

    def matches(self, sheet: Sheet) -> list[Match]:
        return spotting.spot(sheet, self.gallery, self._guesses(sheet))

    def _guesses(self, sheet: Sheet) -> list[Guess]:
        return spotting.guesses(sheet, self.gallery)


class PaperMethod(DefaultMethod):
    """The paper's classifier. It names a class for anything, so only verification rejects strangers."""

    def __init__(self, cache: Path) -> None:
        super().__init__(cache)
        self._descriptions = Store(cache / "paper", lambda rgb: [paper.describe(artwork.trimmed(rgb))])
        self._classes: list[Entry] = []
        self._classifier = paper.NaiveBayes(np.empty(0))

    def load(self, samples: Sequence[Sample]) -> None:
        super().load(samples)
        entries = {entry.sample: entry for entry in reversed(self.gallery.entries)}
        loaded = self._descriptions.load([sample for sample in samples if sample in entries])
        self._classes = [entries[sample] for sample, _ in loaded]
        self._classifier = paper.NaiveBayes(np.array([arrays[0] for _, arrays in loaded]))

    def _guesses(self, sheet: Sheet) -> list[Guess]:
        if not self._classes:
            return []
        turns = sheet.pieces.turns or 0
        guesses = []
        for region in sheet.regions[:CLASSIFIED_REGIONS]:
            rect = region.rect
            upright = Rect(0, 0, *((rect.height, rect.width) if turns % 2 else (rect.width, rect.height)))
            picture = sheet.picture(upright, poses.onto(upright, rect, turns))
            entry = self._classes[int(self._classifier.posteriors(picture).argmax())]
            guesses.append(Guess(entry, poses.onto(entry.rendition.template.rect, rect, turns)))
        return guesses


def _packed_renditions(rgb: Array) -> list[Array]:
    return [array for rendition in artwork.renditions(rgb) for array in rendition.pack()]
