"""The modular Inception, its two layers and its callback, on any backend."""

import subprocess
import sys

import keras
import numpy as np
import pytest
from sklearn.datasets import load_sample_image

from ifkit import IFP, datasets, estimates, layers, models, radiographs
from ifkit.models.modular.network import modules
from tests.support import FIXTURES

SMALL = {"size": 75, "cut": "mixed0", "weights": None}
CHESTS = datasets.simulated_chests(24, 6)
IMAGES = radiographs.prepare(CHESTS.unseen.images, 75)
to_numpy = keras.ops.convert_to_numpy


def train(model, **options):
    held_out = CHESTS.unseen.images, CHESTS.unseen.labels
    training = CHESTS.training.images, CHESTS.training.labels
    return models.train_modules(model, *training, held_out, epochs=2, **options)


@pytest.fixture(scope="module")
def model():
    keras.utils.set_random_seed(0)
    network = models.modular_inception(3, **SMALL)
    rng = np.random.default_rng(0)
    for module in modules(network):
        kernel, bias = module.get_layer("head").get_weights()
        module.get_layer("head").set_weights([rng.normal(0, 3, kernel.shape), bias])
    network.get_layer("integration").estimates = IFP([0.9, 0.5, 0.2], [0.1, 0.1, 0.8])
    return network


@pytest.mark.parametrize("outside", ["black", "window"])
def test_the_bands_layer_is_the_function_even_in_mixed_precision(outside):
    greys = np.r_[np.arange(256), 167.9][:, None].astype(np.float32)
    keras.config.set_dtype_policy("mixed_bfloat16")
    try:
        layer = layers.IntensityBands([40, 87, 168], outside)
    finally:
        keras.config.set_dtype_policy("float32")
    expected = radiographs.bands(greys, [40, 87, 168], outside)
    for one in (layer, layers.IntensityBands.from_config(layer.get_config())):
        assert to_numpy(one(greys)) == pytest.approx(expected, abs=1e-3)
    with pytest.raises(ValueError, match="add the last axis"):
        layers.IntensityBands()(IMAGES)


def test_the_model_integrates_what_its_modules_say_of_their_bands(model):
    integration, outputs = model.get_layer("integration"), []
    for band, module in enumerate(modules(model)):
        own = np.where(np.digitize(IMAGES, [87, 168]) == band, IMAGES, 0)
        outputs.append(to_numpy(module(own[..., None].astype(np.float32))))
    assert np.ptp(outputs, axis=0).max() > 0.05
    assert models.module_outputs(model, IMAGES) == pytest.approx(
        np.array(outputs), abs=1e-5
    )
    for k in ([0, 1, 1], [0, 0, 1], [1, 1, 1]):  # after the first call is compiled
        integration.existence = k
        expected = np.average(outputs, 0, np.multiply(k, [0.9, 0.7, 0.2]))
        found = model.predict_on_batch(IMAGES[..., None].astype(np.float32))
        assert found == pytest.approx(expected, abs=1e-5)


def test_a_module_that_is_off_may_be_broken_but_one_must_be_on():
    layer = layers.IFIntegration()
    outputs = [np.float32([[np.nan]]), np.float32([[0.25]])]
    layer(outputs)
    layer.existence = [0, 1]
    with pytest.raises(ValueError, match="no module is left"):
        layer.existence = [0, 0]
    with pytest.raises(ValueError, match="read-only"):
        layer.existence[0] = 1
    assert to_numpy(layer(outputs)) == 0.25
    with pytest.raises(ValueError, match="a list of the modules' outputs"):
        layers.IFIntegration()(np.zeros((2, 3)))


@pytest.mark.parametrize("fine_tune", [False, True])
def test_training_moves_the_backbone_only_if_asked(fine_tune):
    keras.utils.set_random_seed(0)
    network = models.modular_inception(2, edges=[128], fine_tune=fine_tune, **SMALL)
    parts = [part for module in modules(network) for part in module.layers]
    before = [part.get_weights()[0] for part in parts]
    history = train(network, batch_size=8)
    moved = [
        np.any(p.get_weights()[0] != w) for p, w in zip(parts, before, strict=True)
    ]
    assert moved == [fine_tune, True] * 2
    for index, (_, own) in enumerate(history.groupby("module")):
        expected = estimates.path(own.val_accuracy, own.val_loss)[-1].to_array()
        found = network.get_layer("integration").estimates[index].to_array()
        assert found == pytest.approx(expected, abs=1e-6)


def test_chosen_modules_keep_their_numbers_and_their_bands(tmp_path):
    network = models.modular_inception(2, whole_image=True, only=[4, 2], **SMALL)
    history = train(network, copies=0, learning_rate=0.1)
    assert history.index.unique("module").tolist() == [2, 4]
    network.save(tmp_path / "model.keras")
    network = keras.saving.load_model(tmp_path / "model.keras")
    whole = IMAGES[..., None].astype(np.float32)
    middle = whole * ((whole >= 87) & (whole < 168))
    expected = [
        network.get_layer(name).predict_on_batch(seen)
        for name, seen in {"module_2": middle, "module_4": whole}.items()
    ]
    outputs = models.module_outputs(network, IMAGES)
    assert outputs == pytest.approx(np.array(expected), abs=1e-5)
    merged = estimates.integrate(outputs, network.get_layer("integration").estimates)
    assert network.predict_on_batch(whole) == pytest.approx(merged, abs=1e-5)


@pytest.mark.parametrize("only", [[], [0], [4], 2, "2"])
def test_only_modules_that_there_are_can_be_chosen(only):
    with pytest.raises(ValueError, match="numbers of modules, from 1 to 3"):
        models.modular_inception(2, only=only, **SMALL)


def test_early_blocks_can_stay_frozen():
    options = SMALL | {"cut": "mixed1", "edges": []}
    network = models.modular_inception(2, fine_tune="mixed0", **options)
    kernels = [w for w in network.trainable_weights if len(w.shape) == 4]
    assert len(kernels) == 7  # those of mixed1
    with pytest.raises(ValueError, match="unknown block to fine-tune after"):
        models.modular_inception(2, fine_tune="mixed1", **options)


def test_a_trained_model_loads_in_a_new_process(tmp_path):
    network = models.modular_inception(2, edges=[128], outside="window", **SMALL)
    train(network, copies=0, learning_rate=0.1)
    network.get_layer("integration").existence = [0, 1]
    network.save(tmp_path / "model.keras")
    np.save(tmp_path / "x.npy", batch := IMAGES[..., None].astype(np.float32))
    program = (
        "import keras, numpy as np, ifkit.layers;"
        "model = keras.saving.load_model('model.keras');"
        "pairs = model.get_layer('integration').estimates.to_array();"
        "np.savez('out', y=model.predict_on_batch(np.load('x.npy')), pairs=pairs)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    with np.load(tmp_path / "out.npz") as loaded:
        assert loaded["y"] == pytest.approx(network.predict_on_batch(batch), abs=1e-5)
        expected = network.get_layer("integration").estimates.to_array()
        assert np.array_equal(loaded["pairs"], expected) and expected.any()


def test_a_model_in_format_1_still_opens():
    network = keras.saving.load_model(FIXTURES / "bands-format-1.keras")
    found = network.predict_on_batch(np.float32([[[10], [100], [200]]]))
    assert found[0] == pytest.approx(
        np.loadtxt(FIXTURES / "bands-format-1.txt"), abs=1e-5
    )


def test_the_table_of_answers_follows_the_model(model):
    model.get_layer("integration").existence = [1, 0, 1]
    table = models.diagnose(model, IMAGES, datasets.DIAGNOSES, CHESTS.unseen.names)
    expected = model.predict_on_batch(IMAGES[..., None].astype(np.float32))
    model.get_layer("integration").existence = [1, 1, 1]
    assert table.filter(like="p_").to_numpy() == pytest.approx(expected, abs=1e-5)
    assert table.answer.tolist() == [datasets.DIAGNOSES[k] for k in expected.argmax(1)]
    normal = models.module_outputs(model, IMAGES)[[0, 2], :, 0]
    assert table.nu.to_numpy() == pytest.approx((normal**2).mean(axis=0), abs=1e-5)


def test_the_callback_in_a_plain_fit():
    x, y = np.random.default_rng(0).normal(size=(40, 3)), np.arange(40) % 2
    network = keras.Sequential([keras.layers.Dense(2, "softmax")])
    network.compile("sgd", "sparse_categorical_crossentropy", metrics=["accuracy"])
    options = {
        "epochs": 3,
        "verbose": 0,
        "callbacks": [callback := models.IFEstimate()],
    }
    assert callback.estimate == IFP(0, 0)
    history = network.fit(x, y, validation_data=(x, y), **options).history
    assert history["mu"][-1] == pytest.approx(np.mean(history["val_accuracy"]))
    assert callback.path.nu[1:] == pytest.approx(history["nu"])
    with pytest.raises(ValueError, match="give fit its validation_data"):
        network.fit(x, y, **options)


@pytest.mark.skipif(keras.backend.backend() != "tensorflow", reason="uses its tape")
def test_grad_cam_agrees_with_automatic_differentiation(model):
    import tensorflow as tf

    body, head = modules(model)[1].layers
    band = radiographs.bands(IMAGES[..., None])[..., 1:2]
    maps = keras.Model(body.input, body.layers[-1].input)(band)
    with tf.GradientTape() as tape:
        tape.watch(maps)
        logs = tf.math.log(head(body.layers[-1](maps)))
        score = logs[:, 2] - (logs[:, 0] + logs[:, 1]) / 2
    weights = tape.gradient(score, maps).numpy().sum(axis=(1, 2))
    expected = np.einsum("nijk,nk->nij", maps, weights).clip(0)
    assert expected.max() > 0.01
    assert models.grad_cam(model, IMAGES, 2)[1] == pytest.approx(expected, abs=1e-4)


def test_bad_arguments(model):
    for options, message in [
        ({"n_classes": 1}, "2 or more"),
        ({"size": 64}, "75 pixels or more"),
        ({"cut": "mixed11"}, "unknown cut"),
        ({"outside": "white"}, "unknown outside"),
        ({"weights": "noisy"}, "'imagenet' or None"),
    ]:
        with pytest.raises(ValueError, match=message):
            models.modular_inception(**{"n_classes": 2} | SMALL | options)
    with pytest.raises(ValueError, match="one for each image"):
        models.train_modules(model, IMAGES, [0, 1], (IMAGES, [0] * 6))
    with pytest.raises(ValueError, match="labels from 0 to 2"):
        models.train_modules(model, IMAGES, [0] * 6, (IMAGES, [3] * 6))


def test_the_imagenet_weights_name_a_temple():
    photo = load_sample_image("china.jpg").astype(np.float32)
    network = models.inception_v3()
    shares = network.predict_on_batch(
        keras.ops.image.resize(photo[None], (299, 299), antialias=True) / 127.5 - 1
    )[0]
    buildings = {"bell cote": 442, "castle": 483, "church": 497, "palace": 698}
    assert shares.argmax() == buildings["bell cote"]
    assert shares[list(buildings.values())].sum() > 0.6
    assert sum(isinstance(x, keras.layers.Conv2D) for x in network.layers) == 94
