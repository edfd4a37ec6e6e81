"""A network in which each output sees both ends of every input.

Its own inputs are each number's centre, and each radius that varies in training.
"""

from collections.abc import Callable

import numpy as np

from ifkit._base.arrays import Floats
from ifkit._base.scaling import column_ranges


def radius_ranges(x: Floats) -> Floats:
    """Map x (2, samples, inputs) to each input's least and greatest radius."""
    return np.stack(column_ranges(_radii(x)))


def features(x: Floats, known: Floats) -> Floats:
    """Return the network's inputs (1, samples, features), given the `radius_ranges`."""
    radii = np.clip(_radii(x), *known)[:, known[0] < known[1]]
    return np.hstack([x.mean(axis=0), radii])[None]


def side_by_side(y: Floats) -> Floats:
    """Map (2, samples, outputs) to the network's targets (1, samples, 2 × outputs)."""
    return np.hstack([*y])[None]


def outputs(
    network: Callable[[Floats], Floats], x: Floats, known: Floats, signed: bool
) -> Floats:
    """Return both ends of each output. Unless `signed`, they are lower and upper.

    The samples say nothing of a radius beyond those `known`. So the rest of it is
    carried through the curve of the centres, from one end of the input to the other.
    """
    size = (lambda radius: radius) if signed else np.abs

    def centres_and_radii(inputs: Floats) -> Floats:
        return _centres_and_radii(*np.hsplit(network(inputs)[0], 2))

    def across(inputs: Floats, column: int, radii: Floats) -> Floats:
        step = radii[:, None] * (np.arange(inputs.shape[-1]) == column)
        start, end = (centres_and_radii(inputs + s)[0] for s in (-step, step))
        centre, radius = _centres_and_radii(start, end)
        return np.stack([centre, size(radius)])

    inputs, radii = features(x, known), _radii(x)
    found, nearest = centres_and_radii(inputs), np.clip(radii, *known)
    for column in np.flatnonzero((radii != nearest).any(axis=0)).tolist():
        rows = radii[:, column] != nearest[:, column]
        found[:, rows] += across(inputs[:, rows], column, radii[rows, column])
        found[:, rows] -= across(inputs[:, rows], column, nearest[rows, column])
    centre, radius = found[0], found[1] if signed else np.maximum(found[1], 0)
    return np.stack([centre - radius, centre + radius])


def _centres_and_radii(start: Floats, end: Floats) -> Floats:
    return np.stack([start + end, end - start]) / 2


def _radii(x: Floats) -> Floats:
    # To seven digits, or the rounding of the ends would make equal radii vary.
    return ((x[1] - x[0]) / 2).astype(np.float32).astype(np.float64)
