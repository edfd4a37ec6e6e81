"""Scores of a test for an illness, in which class 0 is the healthy one."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ifkit._base.arrays import Floats
from ifkit._base.extras import needs_extra
from ifkit._base.validation import class_labels, finite

with needs_extra("data"):
    from scipy import special, stats

CALIBRATION_BINS = 10
SMALLEST = 1e-7  # Keras's floor for a probability inside a logarithm


def scores(
    truth: ArrayLike, probabilities: ArrayLike, threshold: float | None = None
) -> dict[str, float]:
    """Score `probabilities` (images, classes), or (images,) for the chance of illness.

    The answer is the likeliest class; with a `threshold`, it is "ill" from that
    chance up. Sensitivity and specificity count all illnesses as one, the AUC of
    three classes or more is the mean of each against the rest, and the loss is
    cross-entropy. A score that needs a class which is absent is NaN.

    >>> found = scores([0, 0, 1, 1], [0.1, 0.6, 0.7, 0.9])
    >>> found["accuracy"], found["specificity"], found["auc"]
    (0.75, 0.5, 1.0)
    """
    labels, shares = _cases(truth, probabilities)
    answers, ill = decide(shares, threshold), labels > 0
    right = answers == labels
    low, high = wilson(int(right.sum()), len(right))
    classes = range(shares.shape[1])
    of_truth = shares[np.arange(len(labels)), labels]
    return {
        "accuracy": _mean(right),
        "accuracy_low": low,
        "accuracy_high": high,
        "sensitivity": _mean(answers[ill] > 0),
        "specificity": _mean(answers[~ill] == 0),
        "auc": _mean(np.array([_auc(labels == c, shares[:, c]) for c in classes])),
        "calibration": _calibration_error(labels, shares),
        "loss": _mean(-np.log(np.maximum(of_truth, SMALLEST))),
    }


def decide(probabilities: ArrayLike, threshold: float | None = None) -> NDArray:
    """Return the class that `scores` takes as each image's answer."""
    shares = _shares(probabilities)
    if threshold is None:
        return shares.argmax(axis=1)
    ill = shares[:, 1:].sum(axis=1) >= finite("threshold", threshold, 0, 1)
    return np.where(ill, 1 + shares[:, 1:].argmax(axis=1), 0)


def wilson(right: int, total: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a share of independent cases.

    >>> np.round(wilson(285, 300), 3)
    array([0.919, 0.969])
    """
    low, high = stats.binomtest(right, total).proportion_ci(method="wilson")
    return float(low), float(high)


def threshold_for(
    truth: ArrayLike, probabilities: ArrayLike, sensitivity: float = 0.95
) -> float:
    """Return the highest threshold that finds this share of the ill, or more.

    Choose it on validation images, never on those that it will be scored on.

    >>> threshold_for([0, 1, 1, 1, 1], [0.3, 0.2, 0.7, 0.8, 0.9], sensitivity=0.75)
    0.7
    """
    labels, shares = _cases(truth, probabilities)
    chances = np.sort(shares[labels > 0, 1:].sum(axis=1))
    if not len(chances):
        raise ValueError("a threshold needs some ill cases, and truth holds none")
    needed = np.ceil(finite("sensitivity", sensitivity, 0, 1) * len(chances) - 1e-9)
    return float(min(chances[-max(int(needed), 1)], 1))


def recentre(probabilities: ArrayLike, threshold: float) -> Floats:
    """Scale the odds of illness so that `threshold` moves to one half.

    >>> recentre([0.5, 0.8], threshold=0.8).round(3)
    array([0.2, 0.5])
    """
    chances = finite("probabilities", probabilities, 0, 1)
    middle = finite("threshold", threshold, SMALLEST, 1 - SMALLEST)
    return special.expit(special.logit(chances) - special.logit(middle))


def risk_coverage(doubt: ArrayLike, wrong: ArrayLike) -> Floats:
    """Return the error rate among the 1, 2, ... n cases that are least in doubt.

    Cases of equal doubt share their errors, so that their order does not count.

    >>> risk_coverage([0.9, 0.1, 0.2, 0.3], [True, False, False, False])
    array([0.  , 0.  , 0.  , 0.25])
    """
    doubts, errors = finite("doubt", doubt), class_labels("wrong", wrong, 2)
    if doubts.ndim != 1 or doubts.shape != errors.shape:
        raise ValueError(
            "doubt and wrong must each list one value a case: got shapes "
            f"{doubts.shape} and {errors.shape}"
        )
    _, level, sizes = np.unique(doubts, return_inverse=True, return_counts=True)
    expected = np.repeat(np.bincount(level, errors) / sizes, sizes)
    return expected.cumsum() / np.arange(1, len(doubts) + 1)


def _auc(positive: NDArray[np.bool_], chance: Floats) -> float:
    """The share of (positive, negative) couples that are ranked rightly."""
    some, others = positive.sum(), (~positive).sum()
    if not some or not others:
        return np.nan
    return (stats.rankdata(chance)[positive].mean() - (some + 1) / 2) / others


def _calibration_error(labels: NDArray, shares: Floats) -> float:
    """The mean gap between confidence and accuracy, over bins of confidence."""
    confidence = shares.max(axis=1)
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    gaps = np.bincount(bins, confidence - (shares.argmax(axis=1) == labels))
    return float(np.abs(gaps).sum() / len(labels))


def _mean(values: NDArray) -> float:
    return float(values.mean()) if values.size else np.nan


def _shares(probabilities: ArrayLike) -> Floats:
    shares = finite("probabilities", probabilities, 0, 1)
    if shares.ndim == 1:
        return np.column_stack([1 - shares, shares])
    if shares.ndim != 2 or not np.allclose(shares.sum(axis=1), 1, atol=1e-3):
        raise ValueError(
            "probabilities must be (images,), or (images, classes) with rows that "
            f"sum to 1: got shape {shares.shape}"
        )
    return shares


def _cases(truth: ArrayLike, probabilities: ArrayLike) -> tuple[NDArray, Floats]:
    shares = _shares(probabilities)
    labels = class_labels("truth", truth, shares.shape[1])
    if labels.shape != shares.shape[:1] or not len(labels):
        raise ValueError(
            "truth and probabilities must cover the same one or more images: got "
            f"shapes {labels.shape} and {np.shape(probabilities)}"
        )
    return labels, shares
