from dataclasses import replace

import numpy as np

from ifkit import datasets
from ifkit.studies.xray import common, trials

CHESTS = datasets.simulated_chests(100, 1).training


def test_the_rim_s_model_is_blind_to_the_chest():
    ill = CHESTS.labels == 1
    noise = np.random.default_rng(0).integers(0, 50, (100, 64, 64), np.uint8)

    def gap(rows, columns):
        images = noise.copy()
        images[ill, rows, columns] += 200
        scores = trials.rim_scores(replace(CHESTS, images=images))
        return scores[ill].mean() - scores[~ill].mean()

    assert gap(slice(0, 8), slice(None)) > 0.8
    assert gap(slice(16, 48), slice(16, 48)) < 0.1


def test_the_trials_validate_on_other_patients_whose_rims_look_more_ill():
    training, validation, _ = trials.shifted_split(True)
    chests = common.load(True).training
    score = dict(zip(chests.names, trials.rim_scores(chests), strict=True))
    seen, held = (
        [score[name] for name in part.names[part.labels == 0]]
        for part in (training, validation)
    )
    assert max(seen) < min(held)
    assert not set(training.patients) & set(validation.patients)


def test_only_the_healthy_are_repeated():
    counts = np.bincount(common.with_healthy_repeated(CHESTS, 3).labels)
    assert counts.tolist() == (np.bincount(CHESTS.labels) * [3, 1]).tolist()
