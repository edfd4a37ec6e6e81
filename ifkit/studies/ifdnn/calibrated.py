"""What a prosthesis does: calibrate on a recording's start, and predict its end.

`ifdnn-settings` tries each model's candidates inside the calibration part, and
`ifdnn-calibrated` scores the best of each on the ends.
"""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ifkit import datasets
from ifkit._base.arrays import Floats
from ifkit.fuzzy.formulas import FORMULAS
from ifkit.studies.compare import Difference, paired_difference
from ifkit.studies.ifdnn.one_input import KNEE
from ifkit.studies.ifdnn.regressors import REGRESSORS
from ifkit.studies.runner import Study

# The shares of a recording at which the fitting stops, and at which the scoring does.
STOPS = {"validation": (0.4, 0.6), "test": (0.6, 1.0)}
# As long as a row's history, so that no sample of EMG is on both sides.
GAP_MILLISECONDS = 1000
# In degrees of RMSE: about 3% of the 60 to 80 degrees through which these knees move.
SMALLEST_EFFECT = 2.0


def _grid(**values: tuple[Any, ...]) -> list[dict[str, Any]]:
    return [dict(zip(values, each, strict=True)) for each in product(*values.values())]


# Networks of the paper's parts have no gain, so their weights must travel far.
_FAR = {"steps": (2000,), "learning_rate": (0.1,)}
CANDIDATES = {
    "constant": _grid(),
    "line": _grid(),
    "ridge": _grid(alpha=(0.01, 0.1, 1.0, 10.0)),
    "trees": _grid(max_depth=(2, 6), max_features=(0.2, 0.6)),
    "ordinary": _grid(steps=(300, 2000), learning_rate=(0.003, 0.03)),
    "one_formula": _grid(formula=FORMULAS, **_FAR),
    "mixed_formulas": _grid(alternating=(False, True), negated=(False, True), **_FAR),
    "learned": _grid(steps=(300, 2000), learning_rate=(0.003, 0.03)),
}
# The candidates with the lowest mean validation RMSE in `ifdnn-settings`.
CHOSEN: dict[str, dict[str, Any]] = {
    "constant": {},
    "line": {},
    "ridge": {"alpha": 1.0},
    "trees": {"max_depth": 2, "max_features": 0.6},
    "ordinary": {"steps": 2000, "learning_rate": 0.003},
    "one_formula": {"formula": "average", "steps": 2000, "learning_rate": 0.1},
    "mixed_formulas": {
        "alternating": True,
        "negated": True,
        "steps": 2000,
        "learning_rate": 0.1,
    },
    "learned": {"steps": 2000, "learning_rate": 0.003},
}


def stretches(
    recording: datasets.Recording, part: str
) -> tuple[Floats, Floats, Floats, Floats]:
    """Return the inputs and angles to fit on, and then those of `part`.

    An input is the logarithm of an envelope, scaled to [0, 1] by the rows that are
    fitted on, and cut off there.
    """
    history = np.log(recording.history())
    fitted, scored = (share * len(recording.angle) for share in STOPS[part])
    early, late = history.loc[:fitted], history.loc[fitted + GAP_MILLISECONDS : scored]
    low, high = early.min(), early.max()
    x, new = (((h - low) / (high - low)).clip(0, 1).to_numpy() for h in (early, late))
    return x, recording.angle[early.index], new, recording.angle[late.index]


def measure(
    simulated: bool, model: str, part: str, seeds: int, subjects: int, **settings: Any
) -> list[dict[str, Any]]:
    """Fit one model to each subject with each seed, and score `part` in degrees."""
    regressor, rows = REGRESSORS[model](**settings), []
    for recording in datasets.emg(simulated).recordings[:subjects]:
        x, angle, new, truth = stretches(recording, part)
        for seed in range(seeds):
            # The target is how straight the knee is, which rises with the effort,
            # since the output of the paper's formulas cannot fall.
            straightness = regressor(x, 1 - KNEE(angle), new, seed)
            error = KNEE.inverse(1 - straightness) - truth
            rows.append(
                {
                    "subject": recording.subject,
                    "seed": seed,
                    f"{part}_rmse": float(np.sqrt(np.mean(error**2))),
                    f"{part}_mae": float(np.abs(error).mean()),
                }
            )
    return rows


def subject_errors(record: pd.DataFrame) -> pd.DataFrame:
    """Return the test RMSE, averaged over seeds, as a table of subjects by models."""
    return record.pivot_table("test_rmse", "subject", "model", sort=False)


def gain(errors: pd.DataFrame, model: str, baseline: str) -> Difference:
    """By how many degrees `model` beats `baseline`, with an interval over subjects."""
    return paired_difference(errors[baseline], errors[model])


def follows_the_knee(errors: pd.DataFrame, model: str) -> list[Difference]:
    """The effects behind §7: it beats a constant, and a line on one muscle."""
    return [gain(errors, model, baseline) for baseline in ("constant", "line")]


def matches_the_usual_tools(errors: pd.DataFrame, model: str) -> list[Difference]:
    """The effects behind §8: none of three beats it by the smallest effect.

    This is a test of non-inferiority, so each gain has that margin added.
    """
    return [
        paired_difference(errors[baseline] + SMALLEST_EFFECT, errors[model])
        for baseline in ("ridge", "trees", "ordinary")
    ]


def _run(model: str, part: str, seeds: int, **settings: Any) -> dict[str, Any]:
    return {"model": model, "part": part, "seeds": seeds, "subjects": 10, **settings}


STUDIES = [
    Study(
        "ifdnn-settings",
        "each model's candidate settings, scored inside the calibration part",
        "emg",
        measure,
        runs=[
            _run(model, "validation", 1, **settings)
            for model, candidates in CANDIDATES.items()
            for settings in candidates
        ],
        toy_runs=[
            _run(model, "validation", 1, **CANDIDATES[model][0], subjects=2)
            for model in ("constant", "line", "ridge", "trees")
        ],
    ),
    Study(
        "ifdnn-calibrated",
        "eight models, calibrated on the start of a recording and scored on its end",
        "emg",
        measure,
        runs=[_run(model, "test", 3, **CHOSEN[model]) for model in CHOSEN],
        toy_runs=[
            _run(model, "test", 1, **CHOSEN[model] | {"steps": 100}, subjects=2)
            for model in ("ordinary", "mixed_formulas")
        ],
    ),
]
