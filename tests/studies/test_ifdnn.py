"""The studies of the IF deep network."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ifkit import datasets
from ifkit.course import Evidence, weigh
from ifkit.studies import read_record
from ifkit.studies.ifdnn import calibrated, regressors
from ifkit.studies.ifdnn.one_input import subject_split

# Rounding differs between processors, and training carries that along.
TOLERANCE = 0.03
TOY_SCORES = {
    "ifdnn-command": ("test_deviation_mu", [0.00693, 0.05128]),
    "ifdnn-map": ("validation_deviation_mu", [0.5178]),
    "ifdnn-alternating": ("validation_deviation_nu", [0.0845]),
    "ifdnn-knee": ("test_rmse", [8.409, 25.84]),
    "ifdnn-settings": ("validation_rmse", [26.30, 6.807, 4.591, 2.840]),
    "ifdnn-calibrated": ("test_rmse", [3.714, 2.940]),
}
RECORDING = datasets.emg(simulated=True).recordings[0]


@pytest.mark.parametrize("name", TOY_SCORES)
def test_a_toy_study_scores_as_it_did(name, toy_rows):
    column, expected = TOY_SCORES[name]
    scores = toy_rows(name).groupby("run", sort=False)[column].mean()
    assert scores.tolist() == pytest.approx(expected, rel=TOLERANCE)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "expected"),
    [("learned", [13.96, 11.14]), ("one_formula", [24.86, 21.92])],
)
def test_the_other_networks_score_as_they_did(model, expected):
    settings = calibrated.CHOSEN[model] | {"steps": 100}
    rows = calibrated.measure(True, model, "test", seeds=1, subjects=2, **settings)
    assert [row["test_rmse"] for row in rows] == pytest.approx(expected, rel=TOLERANCE)


def test_a_network_carries_nothing_over_from_one_subject_to_the_next():
    x, other = np.random.default_rng(0).random((2, 30, 3))
    regressor = regressors.ordinary(steps=20, learning_rate=0.01)
    first = regressor(x, x[:, 0], other, 0)
    regressor(other, -other[:, 1], x, 1)
    assert np.array_equal(regressor(x, x[:, 0], other, 0), first)
    assert not np.allclose(regressor(x, x[:, 0], other, 1), first)


def with_noise(moments):
    """The recording, with other EMG and other angles at these moments."""

    def changed(values):
        values = values.copy()
        values[moments] = np.random.default_rng(0).random(len(values))[moments]
        return values

    signal, *others = map(changed, RECORDING.muscles.values())
    others = dict(zip(RECORDING.other_muscles, others, strict=True))
    angle = changed(RECORDING.angle)
    return replace(RECORDING, signal=signal, angle=angle, other_muscles=others)


def test_the_end_of_a_recording_reaches_neither_the_fit_nor_the_choice_of_settings():
    noisy = with_noise(slice(int(0.6 * len(RECORDING.angle)) + 1, None))
    for part, same in [
        ("validation", [True] * 4),
        ("test", [True, True, False, False]),
    ]:
        before, after = (calibrated.stretches(r, part) for r in (RECORDING, noisy))
        assert list(map(np.array_equal, before, after, strict=True)) == same


def test_no_sample_of_emg_is_on_both_sides_of_the_gap():
    stop = int(0.6 * len(RECORDING.angle))
    clock = replace(RECORDING, angle=np.arange(len(RECORDING.angle)))
    _, fitted, _, scored = calibrated.stretches(clock, "test")
    assert fitted.max() <= stop
    before = RECORDING.history().loc[scored]
    assert np.allclose(with_noise(slice(stop + 1)).history().loc[scored], before)
    assert not np.allclose(with_noise(slice(stop + 50)).history().loc[scored], before)


def test_the_chosen_settings_did_best_on_validation_and_came_first():
    trials, final = read_record("ifdnn-settings"), read_record("ifdnn-calibrated")
    for model, candidates in calibrated.CANDIDATES.items():
        runs = trials[trials.model == model].groupby("run", sort=False)
        best = candidates[runs.validation_rmse.mean().argmin()]
        assert best == calibrated.CHOSEN[model]
    assert trials.finished.max() < final.finished.min()


@pytest.mark.parametrize(
    ("ours", "noise", "follows", "matches"),
    [
        (7, 0.1, Evidence.HOLDS, Evidence.HOLDS),
        (9, 0.1, Evidence.HOLDS, Evidence.RULED_OUT),
        (20, 0.1, Evidence.RULED_OUT, Evidence.RULED_OUT),
        (10, 15, Evidence.INCONCLUSIVE, Evidence.INCONCLUSIVE),
    ],
)
def test_the_analysis_can_reach_each_verdict(ours, noise, follows, matches):
    baselines = {"constant": 25, "line": 15, "ridge": 8, "trees": 6, "ordinary": 7}
    errors = pd.DataFrame(baselines | {"ours": ours + noise * np.resize([1, -1], 10)})
    verdicts = [
        weigh(*effects(errors, "ours"), smallest=calibrated.SMALLEST_EFFECT)
        for effects in (calibrated.follows_the_knee, calibrated.matches_the_usual_tools)
    ]
    assert verdicts == [follows, matches]


def test_each_subject_is_tested_once_and_never_on_both_sides():
    subject, tested = np.repeat([1, 3, 4, 5, 6, 7, 8, 9, 10, 11], 3), []
    for fold in range(5):
        sides = {k: set(subject[v]) for k, v in subject_split(subject, fold).items()}
        assert [len(side) for side in sides.values()] == [7, 2, 1]
        assert len(set().union(*sides.values())) == 10
        tested += sides["test"]
    assert sorted(tested) == sorted(set(subject))
