"""Run on whichever backend KERAS_BACKEND names."""

import pickle
import random
import subprocess
import sys

import keras
import numpy as np
import pytest
from scipy import special
from tqdm import tqdm

from ifkit import IFP, MinMax, Yager, metrics
from ifkit.layers import Fuzzify, HesitantLoss, IFSoftmax, SegmentationLoss
from ifkit.models import (
    read_card,
    segment,
    segment_volume,
    train_on_volumes,
    train_segmenter,
    unet,
    unet_plus_plus,
)
from ifkit.models.segmentation import segmenter, training
from ifkit.models.segmentation.patches import Patches
from ifkit.volumes import View, standardize
from tests.support import FIXTURES, is_valid

RNG = np.random.default_rng(0)
LABELS = RNG.integers(3, size=(6, 5, 7)).repeat(4, axis=1).repeat(4, axis=2)
IMAGES = (LABELS + 1 + RNG.normal(0, 0.1, LABELS.shape)) / 4
SLOW = pytest.mark.slow
TINY = {"width": 8, "depth": 1}
QUICK = {"steps": 240, "patch": 12, "learning_rate": 0.01}


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """First weights come from NumPy, since JAX compiles a draw for each new shape."""
    rng = np.random.default_rng(0)

    def draw(initializer, shape, dtype=None):
        spread = np.sqrt(initializer.scale / np.prod(shape[:-1]))
        return rng.normal(0, spread, shape).astype(np.float32)

    monkeypatch.setattr(keras.initializers.VarianceScaling, "__call__", draw)
    keras.utils.set_random_seed(0)


def as_if_trained(model):
    model.weights[-1].assign_add(np.full(model.weights[-1].shape, 0.1, np.float32))
    return model


@pytest.mark.parametrize("build", [unet, pytest.param(unet_plus_plus, marks=SLOW)])
def test_any_size_comes_out_as_it_went_in(build):
    model = as_if_trained(build(4, Fuzzify(), width=2, depth=4))
    for size in [(181, 217), (28, 28), (358, 358), (1, 3)]:
        shares = segment(model, RNG.random((1, *size)))
        assert shares.shape == (1, *size, 4)
        np.testing.assert_allclose(shares.sum(axis=-1), 1, atol=1e-5)


@pytest.mark.parametrize(("build", "nested"), [(unet, False), (unet_plus_plus, True)])
def test_the_weights_are_those_of_the_architecture(build, nested):
    def node(inputs, maps):
        return 9 * maps * (inputs + maps) + 2 * maps

    expected = node(3, 4) + node(4, 8) + node(8, 16) + node(16, 32) + 4 * 5 + 5
    for level, maps in enumerate([4, 8, 16]):
        for skips in range(1, 4 - level) if nested else [1]:
            expected += 4 * 2 * maps * maps + maps + node((skips + 1) * maps, maps)
    assert build(5, Fuzzify(), width=4, depth=3).count_params() == expected


@pytest.mark.parametrize(
    "build",
    [
        lambda: unet(3, Fuzzify(MinMax(0, 1), learn=True), **TINY),
        lambda: unet(3, pairs=True, **TINY),
        pytest.param(
            lambda: unet_plus_plus(3, width=8, depth=2, deep_supervision=True),
            marks=SLOW,
        ),
    ],
    ids=["ifs", "pairs", "deep"],
)
def test_it_learns_on_patches_and_segments_whole_slices(build):
    model, held_out = build(), (IMAGES[4:], LABELS[4:])
    losses = train_segmenter(model, IMAGES[:4], LABELS[:4], held_out, **QUICK)
    answer = segment(model, IMAGES[4:])
    shares = answer[..., 0] if answer.ndim == 5 else answer
    assert metrics.dice(LABELS[4:], shares.argmax(axis=-1), 3).min() > 0.95
    assert losses.val_loss.iloc[-1] < losses.val_loss.iloc[0] / 2
    assert losses.index[-1] == 240


@SLOW
def test_training_stops_on_a_plateau(monkeypatch):
    monkeypatch.setattr(training, "PLATEAU_ROUND", 20)
    monkeypatch.setattr(training, "PLATEAU_GAIN", 0.02)
    data = IMAGES, LABELS
    losses = train_segmenter(unet(3, **TINY), *data, data, 5000, 12, plateau=True)
    assert 100 < losses.index[-1] < 5000
    assert losses.val_loss.iloc[-6] - losses.val_loss.iloc[-1] < 0.04


def test_skipping_the_empty_frame():
    model = as_if_trained(unet(3, pairs=True, **TINY))
    framed = np.pad(IMAGES, [(0,), (20,), (20,)])
    whole, quick = segment(model, framed), segment(model, framed, skip_empty=True)
    np.testing.assert_allclose(quick[:, 24:-24, 24:-24], whole[:, 24:-24, 24:-24], 1e-4)
    assert (quick[:, :12] == [[1, 0], [0, 1], [0, 1]]).all()


def test_views_from_every_side_are_put_back_in_place():
    labels = RNG.integers(1, 3, (3, 4, 5)).repeat(4, 0).repeat(4, 1).repeat(4, 2)
    volume = np.pad(100 * labels + RNG.normal(0, 5, labels.shape), 10)
    labels, model = np.pad(labels, 10), unet(3, channels=6, **TINY)
    train_on_volumes(model, [standardize(volume)], [labels], (0, 1, 2), **QUICK)
    assert read_card(model).axes == (0, 1, 2)
    assert read_card(model).scaling == "median"
    shares = segment_volume(model, standardize(7 * volume))
    np.testing.assert_allclose(shares.sum(axis=-1), 1, atol=1e-5)
    assert metrics.dice(labels, shares.argmax(axis=-1), 3).min() > 0.95


def test_a_network_in_pairs_takes_volumes_and_views():
    volume, model = (
        standardize(np.pad(IMAGES, 10)),
        unet(3, channels=4, pairs=True, **TINY),
    )
    data = [volume], [np.pad(LABELS, 10)]
    assert "val_loss" in train_on_volumes(
        model, *data, steps=2, validation=data, patch=8
    )
    answer = IFP.from_array(segment_volume(model, volume))
    assert answer.shape == (*volume.shape, 3)
    assert np.ptp(answer.pi, axis=-1).max() < 1e-5 < answer.pi[12, 20, 20, 0]
    assert segment(model, View(volume, reach=0)).shape == (*volume.shape, 3, 2)


def test_training_reports_to_callbacks_and_leaves_the_global_generators_alone(
    monkeypatch, capsys
):
    def generators():
        return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002

    def note(patches, rng):
        batches.append(patches)
        return patches

    def at_round(index, logs):
        model.stop_training = index == 2

    def bar(items, description, unit, total):
        return tqdm(items, description, total, mininterval=0)

    monkeypatch.setattr(training, "progress", bar)
    monkeypatch.setattr(segmenter, "progress", bar)
    model, batches, heard = unet(3, width=2, depth=1), [], []
    callback = keras.callbacks.LambdaCallback(
        on_epoch_end=at_round, on_predict_batch_end=lambda n, logs: heard.append(n)
    )
    before, options = generators(), {"patch": 8, "augment": note}
    losses = train_segmenter(
        model, IMAGES, LABELS, steps=80, callbacks=[callback], **options
    )
    assert list(losses.index) == [2, 4, 6]
    card = read_card(model)
    with pytest.raises(ZeroDivisionError):
        train_segmenter(
            model, 99 * IMAGES, LABELS, patch=8, augment=lambda *x: [note(*x), 1 / 0]
        )
    assert read_card(model) == card
    assert not np.allclose(99 * batches[0], batches[-1])  # more training, new patches
    segment(model, IMAGES, callbacks=[callback])
    assert heard == [0]
    assert generators() == before
    shown = capsys.readouterr().err
    assert "6/80" in shown and "segmenting: 100%" in shown
    with pytest.raises(ValueError, match=r"reach 2\d\d.*scale them"):
        segment(model, 255 * IMAGES)


@SLOW
def test_a_training_that_fails_is_undone():
    model = unet(3, width=1, depth=1)
    card, weights = read_card(model), model.get_weights()
    diverge = keras.callbacks.LambdaCallback(
        on_epoch_end=lambda *_: model.weights[-1].assign(np.full(3, np.nan, "f"))
    )
    with pytest.raises(ValueError, match="lower the learning_rate"):
        train_segmenter(model, IMAGES, LABELS, steps=80, patch=8, callbacks=[diverge])
    assert read_card(model) == card
    assert all(map(np.array_equal, model.get_weights(), weights, strict=True))


def test_patches_match_their_labels_and_find_a_rare_tissue():
    labels = np.zeros((4, 200, 200), np.uint8)
    labels[:, 20:180, 20:180], labels[2, 100:104, 100:104] = 1, 2
    x, y = Patches([labels[..., None] * 10.0], [labels], 16, RNG).draw(400)
    assert x.shape == (400, 16, 16, 1)
    assert np.array_equal(x[..., 0], y * 10)
    assert 0.35 < np.mean(y.max(axis=(1, 2)) == 2) < 0.55


def test_the_losses_equal_their_formulas():
    logits, labels = RNG.normal(size=(2, 5, 6, 4)), RNG.integers(3, size=(2, 5, 6))
    votes = special.softmax(logits, axis=-1)
    mu, pi = np.take_along_axis(votes, labels[..., None], -1)[..., 0], votes[..., -1]
    pairs = IFSoftmax(as_pairs=True)(logits)
    assert is_valid(IFP.from_array(pairs))
    np.testing.assert_allclose(IFP.from_array(pairs).pi[..., 1], pi, atol=1e-6)
    right = votes[..., :-1].argmax(axis=-1) == labels
    expected = -np.mean(np.log(mu / (1 - pi)) + np.log(np.where(right, 1 - pi, pi)))
    assert float(HesitantLoss()(labels, pairs)) == pytest.approx(expected, 1e-4)

    entropy = -np.log(mu).mean()
    assert float(SegmentationLoss()(labels, votes)) == pytest.approx(entropy, 1e-4)
    expected = entropy + 2 * (1 - metrics.soft_dice(labels, votes)[1:].mean())
    assert float(SegmentationLoss(2)(labels, votes)) == pytest.approx(expected, 0.05)


@SLOW
def test_a_trained_model_loads_in_a_new_process(tmp_path):
    front = Fuzzify(MinMax(0, 1), Yager(0.4), learn=True)
    model = unet_plus_plus(3, front, 2, 2, pairs=True, deep_supervision=True)
    train_segmenter(model, IMAGES, LABELS, steps=5, patch=12)
    model.save(tmp_path / "model.keras")
    np.save(tmp_path / "x.npy", IMAGES[:, :19, :, None])
    script = (
        "import keras, numpy as np, ifkit.layers\n"
        "model = keras.saving.load_model('model.keras')\n"
        "assert 0.8 < model.layers[1].card.brightest < 1\n"
        "np.save('y.npy', np.mean(model.predict_on_batch(np.load('x.npy')), 0))"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    expected = segment(model, IMAGES[:, :19])[..., 0]
    np.testing.assert_allclose(np.load(tmp_path / "y.npy"), expected, atol=1e-5)


def train(*arguments, front=None, **options):
    train_segmenter(unet(3, front, **TINY), *arguments, **{"patch": 8} | options)


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda: train(IMAGES, LABELS, front=Fuzzify()), "scale each patch by its own"),
        (lambda: train(IMAGES, LABELS, front=Fuzzify([MinMax()])), "scale each patch"),
        (lambda: train(IMAGES, LABELS * 85), "labels from 0 to 2"),
        (lambda: train(IMAGES, LABELS[:, 1:]), "have labels of shape"),
        (lambda: train(IMAGES, LABELS[1:]), "6 images and 5 sets of labels"),
        (lambda: train(IMAGES * np.nan, LABELS), "finite"),
        (lambda: train(IMAGES, LABELS, plateau=True), "needs validation"),
        (lambda: train(IMAGES, LABELS, loss=HesitantLoss()), "need each other"),
        (
            lambda: train(IMAGES * 255, LABELS, front=Fuzzify(MinMax(0, 1))),
            "the same μ",
        ),
        (lambda: segment(unet(3, **TINY), IMAGES[0]), r"image\[None\]"),
        (lambda: segment_volume(unet(3, **TINY), IMAGES - 0.5), "its neighbours"),
        (
            lambda: segment_volume(unet(3, channels=4, **TINY), IMAGES),
            "volumes.standardize",
        ),
        (lambda: train(IMAGES[..., None], LABELS[..., None]), "no channel axis"),
        (lambda: train(IMAGES - 0.6, LABELS, front=Fuzzify(MinMax(0, 1))), "same μ"),
        (lambda: segment(unet(3, **TINY), IMAGES[0, ..., None]), r"image\[None\]"),
        (lambda: segment(unet(3, **TINY), IMAGES), "has not been trained"),
        (
            lambda: segment_volume(unet(3, channels=4, **TINY), IMAGES - 0.5),
            "not been trained",
        ),
        (lambda: train(np.ma.masked_less(IMAGES, 0.3), LABELS), "masked value"),
        (lambda: train(IMAGES, np.ma.masked_equal(LABELS, 0)), "masked value"),
        (lambda: unet(1), "2 or more"),
        (lambda: unet(4, depth=30), "over 8192 channels"),
        (lambda: unet(4, MinMax()), "must be a layer"),
    ],
)
def test_refusals(action, words):
    with pytest.raises((TypeError, ValueError), match=words):
        action()


@pytest.mark.parametrize(
    ("slices", "side", "sizes"),
    [(5, 256, [2, 3]), (4, 256, [2, 2]), (1, 256, [1]), (3, 512, [1, 1, 1])],
)
def test_batches_cover_the_slices_and_leave_none_alone(slices, side, sizes):
    boxes = segmenter.batches(np.s_[7 : 7 + slices, 0:side, 0:side])
    runs = [range(99)[box[0]] for box in boxes]
    assert list(map(len, runs)) == sizes
    assert [index for run in runs for index in run] == list(range(7, 7 + slices))


@pytest.mark.parametrize("as_pairs", [False, True])
def test_a_network_of_pairs_is_known_inside_another_model(as_pairs):
    image = keras.Input((None, None, 1))
    logits = keras.layers.Conv2D(4, 1, bias_initializer="ones")
    inner = keras.Sequential([image, logits, IFSoftmax(as_pairs=as_pairs)])
    outer = keras.Model(image, inner(image))
    outer.run_eagerly = True
    expected = np.broadcast_to([0.25, 0.5], (1, 4, 4, 3, 2))
    np.testing.assert_allclose(segment(outer, np.zeros((1, 4, 4))), expected, 1e-6)


def test_a_u_net_in_format_1_opens_with_the_same_answers():
    model = keras.saving.load_model(FIXTURES / "unet-format-1.keras")
    answer = segment(model, np.linspace(0, 1, 15).reshape(1, 3, 5))
    expected = np.loadtxt(FIXTURES / "unet-format-1.txt")
    np.testing.assert_allclose(answer.reshape(-1, 4), expected, atol=1e-5)


def test_a_u_net_of_pairs_in_format_1_answers_and_trains_as_it_did():
    model = keras.saving.load_model(FIXTURES / "pairs-unet-format-1.keras")
    image = np.linspace(0, 1, 16).reshape(1, 4, 4)
    expected = np.loadtxt(FIXTURES / "pairs-unet-format-1.txt").reshape(1, 4, 4, 3, 2)
    np.testing.assert_allclose(
        model.predict_on_batch(image[..., None]), expected, atol=1e-5
    )
    np.testing.assert_allclose(segment(model, image), expected, atol=1e-5)
    losses = train_segmenter(model, image, (image > 0.5).astype(int), steps=2)
    assert np.isfinite(losses.loss).all()
