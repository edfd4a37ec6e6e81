"""The layers with each other and with Keras, on whichever backend is named."""

import keras
import numpy as np
import pytest
from keras import ops
from sklearn.metrics import log_loss, top_k_accuracy_score

from ifkit import IFP, MinMax, Sigmoid, fuzzify, layers, models
from ifkit.nconn import Basis

to_numpy = ops.convert_to_numpy
RNG = np.random.default_rng(0)
FEATURES = RNG.uniform([20, 1.5, 7], [80, 1.9, 7], (12, 3)).astype("float32")
LOGITS, LABELS = (
    RNG.normal(size=(40, 5)).astype("float32"),
    np.arange(40, dtype="int32") % 4,
)


def test_features_are_scaled_each_by_its_range_and_feed_an_if_layer(tmp_path):
    front = layers.Fuzzify.from_data(FEATURES, pairs=True)
    model = keras.Sequential([keras.Input((3,)), front, layers.IFDense(2)])
    pairs = IFP.stack(map(fuzzify, FEATURES.T), axis=1).to_array()
    np.testing.assert_allclose(to_numpy(front(FEATURES)), pairs, atol=1e-5)
    model.save(tmp_path / "model.keras")
    again = keras.saving.load_model(tmp_path / "model.keras")
    found = models.predict_pairs(again, FEATURES).to_array()
    assert found.shape == (12, 2, 2)
    np.testing.assert_allclose(found, to_numpy(model.layers[1](pairs)), atol=1e-4)
    with pytest.raises(TypeError, match="does not answer in pairs"):
        models.predict_pairs(models.ordinary_network([3, 2]), FEATURES)


@pytest.mark.parametrize(
    "membership", [MinMax(), MinMax(0, 9), [MinMax(), Sigmoid(4, 1)]]
)
def test_each_channel_is_fuzzified_as_it_would_be_alone(membership):
    images = np.random.default_rng(0).uniform(0, [1, 9], (2, 4, 5, 2))
    each = membership if isinstance(membership, list) else [membership] * 2
    alone = [to_numpy(layers.Fuzzify(m)(images[..., [c]])) for c, m in enumerate(each)]
    found = to_numpy(layers.Fuzzify(membership)(images))
    np.testing.assert_allclose(found.reshape(2, 4, 5, 3, 2), np.stack(alone, -1))


@pytest.mark.parametrize(
    ("layer", "words"),
    [
        (layers.Fuzzify, "from_data"),
        (lambda: layers.Fuzzify([MinMax(0, 1)] * 2), "one membership for each channel"),
        (lambda: layers.IFDense(2), r"Fuzzify\(pairs=True\)"),
    ],
)
def test_a_misfit_names_its_remedy(layer, words):
    with pytest.raises(ValueError, match=words):
        layer()(FEATURES)


def test_keras_s_metrics_score_pairs_and_are_saved(tmp_path):
    top_two = keras.metrics.SparseTopKCategoricalAccuracy(2)
    metrics = ["accuracy", top_two, "sparse_categorical_crossentropy"]
    model = keras.Sequential([keras.Input((5,)), layers.IFSoftmax()])
    model.compile(loss=layers.HesitantLoss(), metrics=metrics, run_eagerly=True)
    model.save(tmp_path / "model.keras")
    again = keras.saving.load_model(tmp_path / "model.keras")
    shares = np.exp(LOGITS[:, :4]) / np.exp(LOGITS[:, :4]).sum(axis=1, keepdims=True)
    expected = [top_k_accuracy_score(LABELS, shares, k=k) for k in (1, 2)]
    again.evaluate(-LOGITS, LABELS, verbose=0)  # which the next must forget
    found = again.evaluate(LOGITS, LABELS, batch_size=16, verbose=0)
    assert found[1:] == pytest.approx([*expected, log_loss(LABELS, shares)], abs=1e-5)


def test_the_losses_take_labels_in_each_of_keras_s_forms():
    forms = LABELS, LABELS[:, None], np.eye(4)[LABELS]
    for loss, outputs in [
        (layers.HesitantLoss(), layers.IFSoftmax()(LOGITS)),
        (layers.SegmentationLoss(dice=1), ops.softmax(LOGITS[:, :4])),
    ]:
        first, *others = (float(loss(labels, outputs)) for labels in forms)
        assert others == pytest.approx([first, first])


@pytest.mark.parametrize("policy", ["mixed_bfloat16", "mixed_float16"])
def test_mixed_precision_keeps_pairs_valid_and_inputs_apart(policy, request):
    request.addfinalizer(lambda: keras.config.set_dtype_policy("float32"))
    keras.config.set_dtype_policy(policy)
    years = np.arange(1990, 2021, dtype="float32")[:, None]
    found = to_numpy(layers.ChebyshevBasis(8, bounds=(1990, 2020))(years))
    np.testing.assert_allclose(found, Basis(8, 1, 1, (1990, 2020))(years), atol=1e-4)
    # Each of these raises on an invalid pair.
    models.predict_pairs(models.ifdnn([1, 80], seed=0), fuzzify(np.linspace(0, 1, 500)))
    IFP.from_array(
        to_numpy(layers.IFSoftmax(as_pairs=True)(keras.layers.Dense(4)(9 * LOGITS)))
    )


def test_a_seed_fixes_the_first_weights_and_each_layer_gets_its_own():
    one, same, other = (
        models.ifdnn([2, 2, 2], seed=s).get_weights() for s in (1, 1, 2)
    )
    assert all(map(np.array_equal, one, same, strict=True))
    assert not np.allclose(one[0], other[0])
    assert not np.allclose(one[0], one[4])
