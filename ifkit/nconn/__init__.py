"""The neutrosophic compound orthogonal neural network of Ye and Cui.

The estimator, which needs scikit-learn, loads on first use as `ifkit.NCONN`.
"""

from ifkit.nconn.basis import Basis
from ifkit.nconn.interval_training import IntervalRun, train_on_intervals

__all__ = ["Basis", "IntervalRun", "train_on_intervals"]
