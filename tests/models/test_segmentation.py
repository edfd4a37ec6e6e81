"""Run on whichever backend KERAS_BACKEND names."""

import subprocess
import sys

import keras
import numpy as np
import pytest
from scipy import special

from ifkit import IFP, MinMax, Yager, metrics
from ifkit.layers import Fuzzify, HesitantLoss, IFSoftmax, SegmentationLoss
from ifkit.models import (
    segment,
    segment_volume,
    train_on_volumes,
    train_segmenter,
    unet,
    unet_plus_plus,
)
from ifkit.models.segmentation import segmenter
from ifkit.volumes import View, standardize
from tests.support import FIXTURES, is_valid

RNG = np.random.default_rng(0)
LABELS = RNG.integers(3, size=(6, 5, 7)).repeat(4, axis=1).repeat(4, axis=2)
IMAGES = (LABELS + 1 + RNG.normal(0, 0.1, LABELS.shape)) / 4
TINY = {"width": 8, "depth": 1}
QUICK = {"steps": 240, "patch": 12, "learning_rate": 0.02}


@pytest.fixture(autouse=True)
def seeded():
    keras.utils.set_random_seed(0)


@pytest.mark.parametrize("build", [unet, unet_plus_plus])
def test_any_size_comes_out_as_it_went_in(build):
    model = build(4, Fuzzify(), width=2, depth=4)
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
        lambda: unet_plus_plus(3, width=8, depth=2, deep_supervision=True),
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


def test_training_stops_on_a_plateau(monkeypatch):
    monkeypatch.setattr(segmenter, "PLATEAU_ROUND", 20)
    monkeypatch.setattr(segmenter, "PLATEAU_GAIN", 0.02)
    data = IMAGES, LABELS
    losses = train_segmenter(unet(3, **TINY), *data, data, 5000, 12, plateau=True)
    assert 100 < losses.index[-1] < 5000
    assert losses.val_loss.iloc[-6] - losses.val_loss.iloc[-1] < 0.04


def test_skipping_the_empty_frame():
    model, framed = unet(3, pairs=True, **TINY), np.pad(IMAGES, [(0,), (20,), (20,)])
    whole, quick = segment(model, framed), segment(model, framed, skip_empty=True)
    np.testing.assert_allclose(quick[:, 24:-24, 24:-24], whole[:, 24:-24, 24:-24], 1e-4)
    assert (quick[:, :12] == [[1, 0], [0, 1], [0, 1]]).all()


def test_views_from_every_side_are_put_back_in_place():
    labels = RNG.integers(1, 3, (3, 4, 5)).repeat(4, 0).repeat(4, 1).repeat(4, 2)
    volume = np.pad(100 * labels + RNG.normal(0, 5, labels.shape), 10)
    labels, model = np.pad(labels, 10), unet(3, channels=6, **TINY)
    train_on_volumes(model, [standardize(volume)], [labels], (0, 1, 2), **QUICK)
    shares = segment_volume(model, standardize(7 * volume), (0, 1, 2))
    np.testing.assert_allclose(shares.sum(axis=-1), 1, atol=1e-5)
    assert metrics.dice(labels, shares.argmax(axis=-1), 3).min() > 0.95


def test_a_network_in_pairs_takes_volumes_and_views():
    volume, model = (
        standardize(np.pad(IMAGES, 10)),
        unet(3, channels=4, pairs=True, **TINY),
    )
    train_on_volumes(model, [volume], [np.pad(LABELS, 10)], steps=2)
    answer = IFP.from_array(segment_volume(model, volume))
    assert answer.shape == (*volume.shape, 3)
    assert np.ptp(answer.pi, axis=-1).max() < 1e-5 < answer.pi[12, 20, 20, 0]
    assert segment(model, View(volume, reach=0)).shape == (*volume.shape, 3, 2)


def test_the_losses_equal_their_formulas():
    logits, labels = RNG.normal(size=(2, 5, 6, 4)), RNG.integers(3, size=(2, 5, 6))
    votes = special.softmax(logits, axis=-1)
    mu, pi = np.take_along_axis(votes, labels[..., None], -1)[..., 0], votes[..., -1]
    pairs = IFSoftmax()(logits)
    assert is_valid(IFP.from_array(pairs))
    np.testing.assert_allclose(IFP.from_array(pairs).pi[..., 1], pi, atol=1e-6)
    right = votes[..., :-1].argmax(axis=-1) == labels
    expected = -np.mean(np.log(mu / (1 - pi)) + np.log(np.where(right, 1 - pi, pi)))
    assert float(HesitantLoss()(labels, pairs)) == pytest.approx(expected, 1e-4)

    entropy = -np.log(mu).mean()
    assert float(SegmentationLoss()(labels, votes)) == pytest.approx(entropy, 1e-4)
    expected = entropy + 2 * (1 - metrics.soft_dice(labels, votes)[1:].mean())
    assert float(SegmentationLoss(2)(labels, votes)) == pytest.approx(expected, 0.05)


def test_a_trained_model_loads_in_a_new_process(tmp_path):
    front = Fuzzify(MinMax(0, 1), Yager(0.4), learn=True)
    model = unet_plus_plus(3, front, 2, 2, pairs=True, deep_supervision=True)
    train_segmenter(model, IMAGES, LABELS, steps=5, patch=12)
    model.save(tmp_path / "model.keras")
    np.save(tmp_path / "x.npy", IMAGES[:, :19, :, None])
    script = (
        "import keras, numpy as np, ifkit.layers\n"
        "model = keras.saving.load_model('model.keras')\n"
        "np.save('y.npy', np.mean(model.predict_on_batch(np.load('x.npy')), 0))"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    expected = segment(model, IMAGES[:, :19])
    np.testing.assert_allclose(np.load(tmp_path / "y.npy"), expected, atol=1e-5)


def train(*arguments, front=None, **options):
    train_segmenter(unet(3, front, **TINY), *arguments, **{"patch": 8} | options)


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda: train(IMAGES, LABELS, front=Fuzzify()), "scale each patch by its own"),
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
        (lambda: segment_volume(unet(3, channels=4), IMAGES), "volumes.standardize"),
        (lambda: train(IMAGES[..., None], LABELS[..., None]), "no channel axis"),
        (lambda: train(IMAGES - 0.6, LABELS, front=Fuzzify(MinMax(0, 1))), "same μ"),
        (lambda: segment(unet(3, **TINY), IMAGES[0, ..., None]), r"image\[None\]"),
        (lambda: unet(1), "2 or more"),
        (lambda: unet(4, depth=30), "over 8192 channels"),
        (lambda: unet(4, MinMax()), "must be a layer"),
    ],
)
def test_refusals(action, words):
    with pytest.raises((TypeError, ValueError), match=words):
        action()


def test_a_u_net_in_format_1_opens_with_the_same_answers():
    model = keras.saving.load_model(FIXTURES / "unet-format-1.keras")
    answer = segment(model, np.linspace(0, 1, 15).reshape(1, 3, 5))
    expected = np.loadtxt(FIXTURES / "unet-format-1.txt")
    np.testing.assert_allclose(answer.reshape(-1, 4), expected, atol=1e-5)
