"""Intuitionistic fuzzy operators in NumPy, and Keras layers built from them."""

import importlib
from typing import TYPE_CHECKING, Any

from ifkit import estimates, metrics, modal
from ifkit.aggregation import ifwa, ifwg
from ifkit.bounds import PairLayer, SignalBounds, propagate, signal_bounds
from ifkit.formulas import FORMULAS
from ifkit.fuzzification import defuzzify, fuzzify
from ifkit.measures import distance, entropy, similarity
from ifkit.membership import Gaussian, MinMax, Sigmoid, Trapezoidal, Triangular
from ifkit.negation import Sugeno, Yager
from ifkit.neurons import neuron
from ifkit.neutrosophic import NsFunction, NsN
from ifkit.pairs import IFP
from ifkit.transfers import f_sigm

if TYPE_CHECKING:
    from ifkit.cmeans import IFCM
    from ifkit.nconn.estimator import NCONN

__version__ = "0.1.0"
__all__ = [
    "FORMULAS",
    "IFCM",
    "IFP",
    "NCONN",
    "Gaussian",
    "MinMax",
    "NsFunction",
    "NsN",
    "PairLayer",
    "Sigmoid",
    "SignalBounds",
    "Sugeno",
    "Trapezoidal",
    "Triangular",
    "Yager",
    "defuzzify",
    "distance",
    "entropy",
    "estimates",
    "f_sigm",
    "fuzzify",
    "ifwa",
    "ifwg",
    "metrics",
    "modal",
    "neuron",
    "propagate",
    "signal_bounds",
    "similarity",
]

# These need Keras, scikit-learn, pandas or plotly, so they load on first use.
_LAZY_MODULES = (
    "course",
    "datasets",
    "io",
    "layers",
    "models",
    "nconn",
    "plots",
    "radiographs",
    "screening",
    "studies",
    "tables",
    "volumes",
)
_LAZY_CLASSES = {"IFCM": "ifkit.cmeans", "NCONN": "ifkit.nconn.estimator"}


def __getattr__(name: str) -> Any:
    if name in _LAZY_CLASSES:
        return getattr(importlib.import_module(_LAZY_CLASSES[name]), name)
    if name in _LAZY_MODULES:
        return importlib.import_module(f"ifkit.{name}")
    raise AttributeError(f"module 'ifkit' has no attribute {name!r}")
