import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as oracle

from ifkit import metrics

PEERS = {
    metrics.dice: oracle.f1_score,
    metrics.iou: oracle.jaccard_score,
    metrics.accuracy: oracle.recall_score,
}


@pytest.mark.parametrize("score", PEERS)
@pytest.mark.parametrize(
    ("ours", "theirs"), [(None, None), ("mean", "macro"), ("pooled", "micro")]
)
@pytest.mark.parametrize("n_classes", [2, 4, 16, 17, 300])
def test_scores_equal_scikit_learn_s(score, ours, theirs, n_classes):
    rng = np.random.default_rng(0)
    truth, noise = rng.integers(n_classes, size=(2, 7, 100, 101))
    prediction = np.where(rng.random(truth.shape) < 0.7, truth, noise)
    expected = PEERS[score](truth.ravel(), prediction.ravel(), average=theirs)
    np.testing.assert_allclose(score(truth, prediction, n_classes, ours), expected)


def test_a_class_that_is_only_predicted_scores_zero_and_an_absent_one_is_left_out():
    np.testing.assert_allclose(metrics.dice([0, 0], [0, 1], 3), [2 / 3, 0, np.nan])
    assert metrics.dice([0, 0], [0, 1], 3, "mean") == pytest.approx(1 / 3)
    assert np.isnan(metrics.iou([], [], 2, "mean"))


def test_labels_of_any_type_score_alike():
    for kind in (bool, np.uint8, np.int64, np.float32):
        scores = metrics.dice(np.array([0, 1, 1], kind), np.array([0, 0, 1], kind), 2)
        assert scores == pytest.approx([2 / 3, 2 / 3])


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_soft_scores_of_certain_answers_are_the_hard_ones(pixels):
    truth, prediction = np.transpose(pixels)
    certain = np.eye(4)[prediction]
    for soft, hard in [
        (metrics.soft_dice, metrics.dice),
        (metrics.soft_iou, metrics.iou),
    ]:
        np.testing.assert_allclose(soft(truth, certain), hard(truth, prediction, 4))


@pytest.mark.parametrize("side", [0, 1])
def test_a_masked_pixel_is_left_out_whatever_it_holds(side):
    hard = [np.array([0, 1, 1, 1]), np.array([0, 1, 0, 0])]
    soft = [hard[0], np.eye(2)[hard[1]]]
    for score, both, more in (metrics.dice, hard, [2]), (metrics.soft_dice, soft, []):
        both[side] = np.ma.array(both[side], copy=True)
        both[side][2:] = -9999
        both[side][2:] = np.ma.masked
        assert score(*both, *more).tolist() == [1, 1]


def test_soft_dice_by_hand():
    scores = metrics.soft_dice([0, 1], [[0.9, 0.1], [0.3, 0.7]])
    assert scores == pytest.approx([1.8 / 2.2, 1.4 / 1.8])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([0, 1], [0.2, 0.9], 2), "probabilities"),
        (([0, 1], [[0.8, 0.2], [0.1, 0.9]], 2), "probabilities"),
        (([0, 1], [0, np.nan], 2), "prediction must be finite"),
        (
            ([0, 255], [0, 1], 4),
            "truth must hold labels from 0 to 3, got 255 at index 1",
        ),
        (([0, 1], [0, -1], 4), "got -1"),
        (([0, 1], [0, 1, 1], 2), r"shape \(2,\) and prediction \(3,\)"),
        (([0], [0], 10**6), "at most 4096"),
        (([0], [0], 2, "macro"), "unknown average"),
    ],
)
def test_refusals(arguments, words):
    with pytest.raises(ValueError, match=words):
        metrics.dice(*arguments)
