"""Run on whichever backend KERAS_BACKEND names."""

import keras
import numpy as np
import pytest

from ifkit import MinMax, Sugeno, Yager
from ifkit.layers import Fuzzify
from tests.fuzzy.test_fuzzification import ORACLES, X
from tests.layers.test_layers import gradients, to_numpy

IMAGES = np.random.default_rng(0).uniform(0, [[[[1]]], [[[900]]]], (2, 6, 7, 1))
NEGATIONS = {
    Sugeno(2): lambda mu: (1 - mu) / (1 + 2 * mu),
    Yager(0.4): lambda mu: (1 - mu**0.4) ** 2.5,
}


@pytest.mark.parametrize("learn", [False, True])
@pytest.mark.parametrize("negation", NEGATIONS, ids=str)
@pytest.mark.parametrize("membership", list(dict(ORACLES)), ids=str)
def test_values_equal_the_formulas(membership, negation, learn):
    layer = Fuzzify(membership, negation, learn)
    layer = Fuzzify.from_config(layer.get_config())
    mu = np.asarray(dict(ORACLES)[membership], float)
    nu = NEGATIONS[negation](mu)
    expected = np.stack([mu, nu, 1 - mu - nu], axis=-1)
    np.testing.assert_allclose(
        to_numpy(layer(X[None, :, None]))[0], expected, atol=1e-5
    )


def test_each_image_is_scaled_by_itself_and_a_constant_one_is_valid():
    together = np.asarray(Fuzzify()(IMAGES))
    for image, output in zip(IMAGES, together, strict=True):
        expected = (image - image.min()) / np.ptp(image)
        np.testing.assert_allclose(output[..., :1], expected, atol=1e-6)
    assert (np.asarray(Fuzzify()(np.full((1, 3, 3, 1), 7))) == [0, 1, 0]).all()


def test_a_patch_gets_the_membership_of_the_same_crop():
    layer = Fuzzify(MinMax(0, 900))
    assert np.array_equal(layer(IMAGES[:, 1:4, 2:5]), layer(IMAGES)[:, 1:4, 2:5])


@pytest.mark.parametrize("start", [Sugeno(0), Sugeno(2), Yager(0.2), Yager(1)], ids=str)
@pytest.mark.parametrize("logit", [-1e4, 0, 1e4])
def test_whatever_the_optimiser_does_pairs_are_valid_and_gradients_finite(start, logit):
    layer = Fuzzify(MinMax(0, 1), start, learn=True)
    ends = np.array([[0], [1e-30], [0.3], [1 - 1e-7], [1]], "float32")
    layer.build(ends.shape)
    layer.logit.assign(logit)
    output = to_numpy(layer(ends))
    assert (output >= 0).all()
    np.testing.assert_allclose(output.sum(axis=-1), 1, atol=1e-6)
    assert isinstance(layer.negation, type(start))
    found = gradients(lambda x: layer(x)[..., 1], ends, layer.trainable_variables)
    assert all(np.isfinite(gradient).all() for gradient in found)


@pytest.mark.parametrize(
    ("start", "truth"),
    [(Sugeno(0.5), Sugeno(4)), (Sugeno(0), Sugeno(1)), (Yager(1), Yager(0.3))],
    ids=str,
)
def test_training_recovers_a_known_negation(start, truth):
    x = np.linspace(0, 1, 32, dtype="float32")[:, None]
    model = keras.Sequential([keras.Input((1,)), Fuzzify(MinMax(0, 1), start, True)])
    model.compile(keras.optimizers.Adam(0.1, beta_1=0.5, beta_2=0.9), "mse")
    target = np.asarray(Fuzzify(MinMax(0, 1), truth)(x))
    for rate in (0.1, 0.01):
        model.optimizer.learning_rate = rate
        for _ in range(150):
            model.train_on_batch(x, target)
    assert vars(model.layers[0].negation) == pytest.approx(vars(truth), rel=0.05)


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda: Fuzzify(Sugeno(2)), "membership must be like"),
        (lambda: Fuzzify(negation=lambda mu: 1 - mu), "Fuzzify takes MinMax"),
        (lambda: Fuzzify()(IMAGES[..., 0]), "add the last axis"),
        (lambda: Fuzzify()(np.ones((5, 1))), r"use MinMax\(low, high\)"),
    ],
)
def test_refusals(action, words):
    with pytest.raises((TypeError, ValueError), match=words):
        action()
