"""The paper's own experiment: a 1-8-8-8-1 network on one muscle at one moment."""

import time
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from ifkit import datasets
from ifkit._base.arrays import Floats
from ifkit.fuzzy.formulas import FORMULAS
from ifkit.fuzzy.fuzzification import defuzzify, fuzzify
from ifkit.fuzzy.membership import Gaussian, MinMax
from ifkit.fuzzy.negation import Sugeno
from ifkit.fuzzy.pairs import IFP
from ifkit.studies.runner import Study

WIDTHS = {
    "ifdnn": [1, 8, 8, 8, 1],
    "ordinary": [1, 8, 8, 8, 1],
    # About as many parameters as the IF network, whose weights are three numbers each.
    "ordinary_wide": [1, 17, 17, 17, 1],
}
DEGREES = {"constant": 0, "line": 1}
TARGETS: dict[str, Callable[[Floats], Floats]] = {
    "command": datasets.motor_command,
    "falling": lambda s: 0.9 - 0.8 * s**2,
    "bump": lambda s: 0.1 + 0.8 * Gaussian(0.5, 0.15)(s),
    "wave": lambda s: 0.5 + 0.4 * np.sin(2 * np.pi * s),
}
UNIT, KNEE = MinMax(0, 1), MinMax(-15, 100)
INPUT_NEGATION, OUTPUT_NEGATION = Sugeno(0.5), Sugeno(0.8)
TRAINING = {"steps": 12000, "batch_size": 64, "learning_rate": 0.01}
DEFAULT_LAYER = {
    "synapse": "strongly_pessimistic",
    "summator": "average",
    "transfer": "learned",
}


def input_pairs(envelope: Floats) -> IFP:
    return fuzzify(envelope, UNIT, INPUT_NEGATION)


def output_pairs(degree: Floats) -> IFP:
    return fuzzify(degree, UNIT, OUTPUT_NEGATION)


def fit(
    model: str, x: Floats, y: Floats, parts: dict[str, Any], seed: int, **options: Any
) -> Callable[[Floats], IFP]:
    """Train one of the models on degrees in [0, 1], and return its answer in pairs.

    A baseline predicts a plain number, which is then fuzzified like the target.
    """
    training, validation = parts["training"], parts["validation"]
    if model in DEGREES:
        curve = np.polynomial.Polynomial.fit(x[training], y[training], DEGREES[model])
        return lambda s: output_pairs(curve(s))

    import keras

    from ifkit import models

    keras.backend.clear_session()  # or each run leaves its graphs behind
    keras.utils.set_random_seed(seed)
    recipe = {name: options.pop(name) for name in TRAINING}
    if model in ("ifdnn", "alternating"):
        build = models.ifdnn if model == "ifdnn" else models.alternating_ifdnn
        network = build(WIDTHS["ifdnn"], **options)
        p, t = input_pairs(x), output_pairs(y)
        held_out = p[validation], t[validation]
        models.train(network, p[training], t[training], held_out, **recipe)
        return lambda s: models.predict_pairs(network, input_pairs(s))
    network = models.ordinary_network(WIDTHS[model])
    models.train(
        network, x[training], y[training], (x[validation], y[validation]), **recipe
    )
    return lambda s: output_pairs(keras.ops.convert_to_numpy(network(s[:, None]))[:, 0])


def measure_command(
    simulated: bool, model: str, target: str, seed: int, **options: Any
) -> dict[str, float]:
    """Learn a known function of the envelope, and score every part of the split."""
    recordings = datasets.emg(simulated)
    samples = recordings.samples()
    envelope, truth = samples.envelope.to_numpy(), TARGETS[target]
    parts = datasets.split(len(samples), seed)
    start = time.perf_counter()
    answer = fit(model, envelope, truth(envelope), parts, seed, **options)
    scores = {"train_seconds": round(time.perf_counter() - start, 2)}
    # Moments outside the 1428, which no split and no choice of settings has seen.
    others = recordings.samples(10_000).merge(samples, how="left_anti")
    inputs = {name: envelope[rows] for name, rows in parts.items()}
    inputs |= {"all": envelope, "fresh": others.envelope.to_numpy()}
    for name, s in inputs.items():
        scores |= _agreement(name, answer(s), output_pairs(truth(s)))
    return scores


def measure_map(
    simulated: bool, seed: int, model: str = "ifdnn", **options: Any
) -> dict[str, float]:
    """Learn the command with one choice of formulas, and score the validation part."""
    envelope = datasets.emg(simulated).samples().envelope.to_numpy()
    command, parts = (
        datasets.motor_command(envelope),
        datasets.split(len(envelope), seed),
    )
    answer = fit(model, envelope, command, parts, seed, **options)
    rows = parts["validation"]
    return _agreement("validation", answer(envelope[rows]), output_pairs(command[rows]))


def subject_split(subject: Floats, fold: int) -> dict[str, Any]:
    """Seven subjects train, two test and one validates; five folds test all ten."""
    turn = np.roll(np.unique(subject), -2 * fold)
    groups = {"training": turn[3:], "test": turn[:2], "validation": turn[2:3]}
    return {name: np.flatnonzero(np.isin(subject, g)) for name, g in groups.items()}


def measure_knee(
    simulated: bool, model: str, fold: int, seed: int, **options: Any
) -> dict[str, float]:
    """Learn the measured knee angle, and score it in degrees on unseen subjects."""
    samples = datasets.emg(simulated).samples()
    envelope, angle = samples.envelope.to_numpy(), samples.angle.to_numpy()
    parts = subject_split(samples.subject.to_numpy(), fold)
    answer = fit(model, envelope, KNEE(angle), parts, seed, **options)
    scores = {}
    for name, rows in parts.items():
        error = defuzzify(answer(envelope[rows]), KNEE, OUTPUT_NEGATION) - angle[rows]
        scores[f"{name}_rmse"] = float(np.sqrt(np.mean(error**2)))
        scores[f"{name}_mae"] = float(np.abs(error).mean())
    return scores


def _agreement(part: str, output: IFP, target: IFP) -> dict[str, float]:
    return {
        f"{part}_deviation_mu": float(np.abs(output.mu - target.mu).mean()),
        f"{part}_deviation_nu": float(np.abs(output.nu - target.nu).mean()),
    }


def _options(model: str, **changes: Any) -> dict[str, Any]:
    if model in DEGREES:
        return {"model": model}
    layer = DEFAULT_LAYER if model == "ifdnn" else {}
    return {"model": model, **layer, **TRAINING, **changes}


STUDIES = [
    Study(
        "ifdnn-command",
        "the 1-8-8-8-1 network and baselines on four simulated targets",
        "emg",
        measure_command,
        runs=[
            {**_options(model), "target": target, "seed": seed}
            for target, model, seed in product(
                TARGETS, ("ifdnn", "ordinary", *DEGREES), range(5)
            )
        ],
        toy_runs=[
            {**_options(model, steps=200), "target": "command", "seed": 0}
            for model in ("ifdnn", "line")
        ],
    ),
    Study(
        "ifdnn-map",
        "all 25 choices of synapse and summator under each transfer",
        "emg",
        measure_map,
        runs=[
            {"synapse": a, "summator": b, "transfer": transfer, "seed": seed} | TRAINING
            for seed, transfer, a, b in product(
                range(3), ("linear", "f_sigm", "learned"), FORMULAS, FORMULAS
            )
        ],
        toy_runs=[
            {"synapse": "optimistic", "summator": "optimistic", "transfer": "linear"}
            | {**TRAINING, "steps": 200, "seed": 0}
        ],
    ),
    Study(
        "ifdnn-alternating",
        "the paper's parts alone, with two mixtures taking turns",
        "emg",
        measure_map,
        runs=[{**_options("alternating"), "seed": seed} for seed in range(3)],
        toy_runs=[{**_options("alternating", steps=200), "seed": 0}],
    ),
    Study(
        "ifdnn-knee",
        "the measured knee angle of unseen subjects, beside ordinary networks",
        "emg",
        measure_knee,
        runs=[
            {**_options(model), "fold": fold, "seed": seed}
            for model, fold, seed in product((*WIDTHS, *DEGREES), range(5), range(3))
        ],
        toy_runs=[
            {**_options(model, steps=200), "fold": 0, "seed": 0}
            for model in ("ordinary", "constant")
        ],
    ),
]
