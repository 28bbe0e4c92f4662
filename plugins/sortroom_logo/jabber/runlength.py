"""Grey-level run lengths (Galloway, 1975), as in section 5 of the logo paper."""

import numpy as np

from sortroom_logo.ink import Array

FEATURES = ("LGLRE", "HGLRE", "GLN", "RP", "SRE", "RLN", "LRE")


def run_length_matrix(image: Array, levels: int, degrees: int) -> Array:
    """Count the runs at 0 or 45 degrees in an image of the grey levels 1 to `levels`.

    Row i and column j count the runs of level i + 1 with length j + 1, as in Jabber's Table 2.
    """
    height, width = image.shape
    if degrees == 45:  # shear the rising diagonals into lines
        lines = np.zeros((height + width - 1, height), image.dtype)
        rows, columns = np.indices(image.shape)
        lines[rows + columns, rows] = image
    else:
        lines = image
    chain = np.pad(lines, ((0, 0), (1, 1))).ravel()  # level 0 parts the lines
    starts = np.flatnonzero(np.diff(chain)) + 1
    greys, lengths = chain[starts[:-1]].astype(np.intp), np.diff(starts)
    longest = max(height, width)
    cells = ((greys - 1) * longest + lengths - 1)[greys > 0]
    return np.bincount(cells, minlength=levels * longest).reshape(levels, longest)


def run_length_features(matrix: Array) -> Array:
    """The seven FEATURES. The article only names them, so these are their usual definitions."""
    by_grey, by_length = matrix.sum(axis=1, dtype=float), matrix.sum(axis=0, dtype=float)
    grey, length = np.arange(1, len(by_grey) + 1), np.arange(1, len(by_length) + 1)
    runs = by_grey.sum()
    return np.array(
        [
            (by_grey / grey**2).sum() / runs,  # low grey-level run emphasis
            (by_grey * grey**2).sum() / runs,  # high grey-level run emphasis
            (by_grey**2).sum() / runs,  # grey-level non-uniformity
            runs / (by_length * length).sum(),  # run percentage
            (by_length / length**2).sum() / runs,  # short-run emphasis
            (by_length**2).sum() / runs,  # run-length non-uniformity
            (by_length * length**2).sum() / runs,  # long-run emphasis
        ]
    )
