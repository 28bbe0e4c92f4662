"""The two ways to guess whose logo a page shows. Guesses of either are verified in the same way."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sortroom import Sample
from sortroom_logo import poses, spotting
from sortroom_logo.ink import Array
from sortroom_logo.jabber import classifier
from sortroom_logo.page.inked import InkedPage
from sortroom_logo.samples import artwork
from sortroom_logo.samples.artwork import Rendition
from sortroom_logo.samples.gallery import Entry, Gallery, Guess
from sortroom_logo.samples.store import Store
from sortroom_logo.samples.wording import is_heading, wording
from sortroom_logo.spotting import Match

# Zones of a page that are classified.
CLASSIFIED_ZONES = 8


class DefaultMethod:
    """Keypoints and outlines."""

    def __init__(self, cache: Path) -> None:
        self._renditions = Store(cache / "renditions", _packed_renditions)
        self.gallery = Gallery([])

    def load(self, samples: Sequence[Sample]) -> None:
        entries = []
        for sample, (words, *arrays) in self._renditions.load(samples):
            taken = sample.as_shared() if is_heading(str(words), sample.sender) else sample
            entries += [Entry(taken, rendition) for rendition in Rendition.unpack(arrays)]
        self.gallery = Gallery(entries)

    def matches(self, inked: InkedPage) -> list[Match]:
        return spotting.spot(inked, self.gallery, self._guesses(inked))

    def _guesses(self, inked: InkedPage) -> list[Guess]:
        return spotting.guesses(inked, self.gallery)


class ClassifierMethod(DefaultMethod):
    """Jabber's classifier. It names a class for anything, so only verification rejects strangers."""

    def __init__(self, cache: Path) -> None:
        super().__init__(cache)
        self._descriptions = Store(
            cache / "descriptions", lambda rgb: [classifier.describe(artwork.trimmed(rgb))]
        )
        self._classes: list[Entry] = []
        self._classifier = classifier.NaiveBayes(np.empty(0))

    def load(self, samples: Sequence[Sample]) -> None:
        super().load(samples)
        entries = {entry.sample.path: entry for entry in reversed(self.gallery.entries)}
        loaded = self._descriptions.load([sample for sample in samples if sample.path in entries])
        self._classes = [entries[sample.path] for sample, _ in loaded]
        self._classifier = classifier.NaiveBayes(np.array([arrays[0] for _, arrays in loaded]))

    def _guesses(self, inked: InkedPage) -> list[Guess]:
        if not self._classes:
            return []
        guesses = []
        for zone in inked.zones[:CLASSIFIED_ZONES]:
            rect = zone.rect
            shape = rect.moved(-rect.left, -rect.top)
            picture = inked.picture(shape, poses.onto(shape, rect))
            entry = self._classes[int(self._classifier.posteriors(picture).argmax())]
            guesses.append(Guess(entry, poses.onto(entry.rendition.template.rect, rect)))
        return guesses


def _packed_renditions(rgb: Array) -> list[Array]:
    arrays = [array for rendition in artwork.renditions(rgb) for array in rendition.pack()]
    return [np.array(wording(rgb)), *arrays] if arrays else []
