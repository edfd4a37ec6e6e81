"""Train one design from many seeds, and count what each network gets right."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifkit import metrics
from ifkit.datasets import Brains
from ifkit.studies.machine import start_keras
from ifkit.studies.mri import common
from ifkit.studies.mri.common import CLASSES


class Design(NamedTuple):
    """The arguments of `common.build`."""

    network: str
    code: str
    parameter: float
    width: int
    depth: int


class Tally(NamedTuple):
    """What a network answered on each scored slice."""

    counts: NDArray  # of voxels: (slices, true class, predicted class)
    soft_dice: NDArray  # pooled, which is the mean probability of the true class


@dataclass(frozen=True, eq=False)
class Slices:
    """A data set as one stack, with the places of each subject's slices in it.

    Each seed keeps its own 20% of the training slices back.
    """

    images: NDArray
    labels: NDArray
    training: list[NDArray]
    unseen: list[NDArray]

    @classmethod
    def of(cls, brains: Brains) -> Slices:
        images, labels = common.stacks(brains.training + brains.unseen)
        ends = np.cumsum([0, *map(len, images)])
        places = [np.arange(start, stop) for start, stop in pairwise(ends)]
        n = len(brains.training)
        return cls(
            np.concatenate(images), np.concatenate(labels), places[:n], places[n:]
        )

    def split(self, seed: int) -> tuple[list[NDArray], NDArray]:
        """Return the slices to train on, by subject, and the slices to score.

        The held-out slices are scored first, and then the unseen subjects.
        """
        held_out = common.held_out_slices(self.unseen[0][0], seed)
        kept = [places[~held_out[places]] for places in self.training]
        scored = np.concatenate([np.flatnonzero(held_out), *self.unseen])
        return [places for places in kept if len(places)], scored

    def confusions(self, tally: Tally) -> list[NDArray]:
        """Return the confusion matrix of each unseen subject."""
        from_end = [places - len(self.images) for places in self.unseen]
        return [tally.counts[places].sum(axis=0) for places in from_end]


def train_and_tally(
    slices: Slices, design: Design, seeds: range, **recipe: Any
) -> tuple[list[Tally], str]:
    """Return a tally for each seed, and the precision in which they were trained.

    JAX trains all the seeds in one computation, which keeps a GPU busy.
    """
    precision = start_keras(seeds[0])
    import keras

    if keras.backend.backend() == "jax":
        from ifkit.studies.mri.together import all_at_once

        return all_at_once(slices, design, seeds, **recipe), precision
    return [one_seed(slices, design, seed, **recipe) for seed in seeds], precision


def one_seed(slices: Slices, design: Design, seed: int, **recipe: Any) -> Tally:
    """Train one network with `train_segmenter`, and score it on whole slices."""
    start_keras(seed)
    from ifkit import models

    kept, scored = slices.split(seed)
    model = common.build(*design)
    images, labels = ([x[own] for own in kept] for x in (slices.images, slices.labels))
    models.train_segmenter(model, images, labels, **recipe)
    counts, soft_dice = [], []
    answers = models.segment(model, slices.images[scored])
    for place, shares in zip(scored, answers, strict=True):
        truth = slices.labels[place]
        counts.append(metrics.confusion(truth, shares.argmax(axis=-1), CLASSES))
        soft_dice.append(metrics.soft_dice(truth, shares, "pooled"))
    return Tally(np.array(counts), np.array(soft_dice))
