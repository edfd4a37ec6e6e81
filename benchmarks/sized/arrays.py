"""Functions of pairs, numbers and tables."""

from pathlib import Path

import numpy as np
import pandas as pd

import ifkit
from benchmarks.sized import Calls, pairs, rng
from ifkit import NsN, estimates, io, modal, screening, studies, tables


def on_pairs(times: int, folder: Path) -> Calls:
    a, b, x = pairs(50_000 * times), pairs(50_000 * times), rng.random(50_000 * times)
    p, w, bias = pairs(500 * times, 16), pairs(16, 16), pairs(16)
    layers = [ifkit.PairLayer(w, bias)] * 3
    shapes = ifkit.Gaussian(0, 1), ifkit.Sigmoid(0, 1), ifkit.Trapezoidal(0, 1, 2, 3)
    return {
        "IFP: power": lambda: a**2.5,
        "IFP: comparison": lambda: a <= b,
        "IFP: argsort": a.argsort,
        "ifwg": lambda: ifkit.ifwg(a),
        "similarity, entropy": lambda: (ifkit.similarity(a, b), ifkit.entropy(a)),
        "necessity, possibility": lambda: (modal.necessity(a), modal.possibility(a)),
        "discount, weaken, strengthen": lambda: [
            change(a, 0.3, 0.4)
            for change in (modal.discount, modal.weaken, modal.strengthen)
        ],
        "fuzzify": lambda: [ifkit.fuzzify(x, m, ifkit.Yager()) for m in shapes],
        "defuzzify": lambda: ifkit.defuzzify(a, ifkit.MinMax(0, 1)),
        "f_sigm": lambda: ifkit.f_sigm(a),
        "neuron": lambda: ifkit.neuron(p, w, bias, "pessimistic", "optimistic"),
        "propagate": lambda: ifkit.propagate(p, layers),
        "signal_bounds": lambda: ifkit.signal_bounds(p, layers),
    }


def on_samples(times: int, folder: Path) -> Calls:
    n = 5000 * times
    x, table = NsN(rng.random(n), 0.01), rng.random((n, 8))
    y, bounds = np.sin(x * 3), np.sort(table[:, :2])
    model, outputs = ifkit.NCONN(8).fit(x, y), rng.dirichlet([1, 1], (3, n))
    labels, p = rng.integers(0, 2, n), table[:, 0]
    frame = pd.DataFrame(table, columns=list("abcdefgh"))
    frame.to_csv(folder / "table.csv", sep=";", decimal=",", index=False)
    return {
        "NsN: arithmetic": lambda: (x + x) * x / (x + 1),
        "NCONN.fit": lambda: ifkit.NCONN().fit(x, y),
        "NCONN.predict": lambda: model.predict(x),
        "NCONN.enclose": lambda: model.enclose(x),
        "NCONNRegressor": lambda: (
            tables.NCONNRegressor().fit(bounds, bounds).predict(bounds)
        ),
        "Fuzzifier": lambda: tables.Fuzzifier().fit_transform(table),
        "IFCM.fit, two features": lambda: ifkit.IFCM(2).fit(
            table[:, :2] + labels[:, None]
        ),
        "estimates.path": lambda: estimates.path(p, p),
        "estimates.integrate": lambda: estimates.integrate(outputs),
        "estimates.or_rule": lambda: estimates.or_rule(outputs),
        "estimates.image_pairs": lambda: estimates.image_pairs(outputs[..., 1]),
        "screening.scores": lambda: screening.scores(labels, p),
        "screening.threshold_for": lambda: screening.threshold_for(labels, p),
        "screening.risk_coverage": lambda: screening.risk_coverage(p, labels),
        "screening.recentre": lambda: screening.recentre(outputs[0], 0.7),
        "io.read_table": lambda: io.read_table(folder / "table.csv"),
        "io.write_table": lambda: io.write_table(frame, folder / "out.csv"),
        "paired_difference": lambda: studies.paired_difference(p, table[:, 1]),
    }
