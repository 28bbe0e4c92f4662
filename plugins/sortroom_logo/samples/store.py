"""The features of the samples, cached on disk. Any of its files may be deleted at any time."""

import hashlib
import io
import logging
import os
import random
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from sortroom import Sample
from sortroom_logo.ink import Array
from sortroom_logo.samples.artwork import read_picture

log = logging.getLogger(__name__)

# Raise it with any change to what is computed from a sample.
FORMAT = 3


class Store:
    """Remembers `compute(picture)` for each sample, in one file named after the picture's content.

    Files are replaced whole, so several processes can share the folder with no lock.
    """

    def __init__(self, folder: Path, compute: Callable[[Array], list[Array]]) -> None:
        self._folder, self._compute = folder, compute
        self._known: dict[tuple[Path, str], tuple[str, list[Array]]] = {}

    def load(self, samples: Sequence[Sample]) -> list[tuple[Sample, list[Array]]]:
        """The arrays of each usable sample. The others are logged and left out."""
        keys = [(sample.path, sample.stamp) for sample in samples]
        mixed = random.sample(keys, len(keys))  # so that workers which start together share the computing
        self._known = {key: self._known.get(key) or self._fetch(key[0]) for key in mixed}
        self._prune({name for name, _ in self._known.values()})
        return [(s, arrays) for s, key in zip(samples, keys, strict=True) if (arrays := self._known[key][1])]

    def _fetch(self, path: Path) -> tuple[str, list[Array]]:
        try:
            content = path.read_bytes()
            name = f"{FORMAT}-{hashlib.sha256(content).hexdigest()[:32]}"
            arrays = self._read(name)
            if arrays is None:
                arrays = self._compute(read_picture(io.BytesIO(content)))
                self._write(name, arrays)
        except Exception as error:  # decoders raise all kinds, and one bad picture must not stop the rest
            log.warning("%s cannot be read as a logo (%s). Replace or remove it.", path, error)
            return "", []
        if not arrays:
            log.warning("%s is too featureless to recognise. Replace or remove it.", path)
        return name, arrays

    def _read(self, name: str) -> list[Array] | None:
        try:
            with (self._folder / name).open("rb") as file:
                return [np.load(file) for _ in range(int(np.load(file)))]
        except OSError, ValueError, EOFError:
            return None

    def _write(self, name: str, arrays: list[Array]) -> None:
        with suppress(OSError):  # a full or read-only disk only costs time
            self._folder.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder, prefix=f"{name}.", delete=False) as file:
                for array in (np.array(len(arrays)), *arrays):
                    np.save(file, array)
            os.replace(file.name, self._folder / name)

    def _prune(self, wanted: set[str]) -> None:
        with suppress(OSError):
            for path in self._folder.iterdir():
                if path.stem not in wanted:
                    path.unlink(missing_ok=True)
