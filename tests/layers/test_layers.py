"""Run on whichever backend KERAS_BACKEND names."""

from itertools import product

import keras
import numpy as np
import pytest
from keras import ops
from scipy import special

from ifkit import FORMULAS, IFP, Sugeno, Yager, neuron
from ifkit.fuzzy.formulas import BUILT_IN
from ifkit.layers import ChebyshevBasis, HesitantLoss, IFDense, IFIntegration, IFSoftmax
from ifkit.layers.synapse_loop import merge_input_by_input
from ifkit.nconn import Basis
from tests.fuzzy.test_fuzzification import ORACLES, X
from tests.support import PAPER, literal_layer, random_pairs

COMBINATIONS = list(product(PAPER, [*PAPER, "pooled_average"]))
to_numpy = ops.convert_to_numpy
CORNERS = np.array(list(product([(0, 0), (1, 0), (0, 1)], repeat=2)), "float32")


def slow_on_jax(*values):
    """JAX compiles each loop over the inputs, even outside a model."""
    is_jax = keras.backend.backend() == "jax"
    return pytest.param(*values, marks=[pytest.mark.slow] if is_jax else [])


@pytest.fixture(autouse=True)
def seeded():
    keras.utils.set_random_seed(0)


def gradients(function, x, variables=()):
    """The gradients of sum(function(x)) in x and in each variable."""
    if keras.backend.backend() == "jax":
        import jax

        def total(x, *values):
            with keras.StatelessScope(list(zip(variables, values, strict=True))):
                return function(x).sum()

        arguments = [ops.convert_to_tensor(x), *(v.value for v in variables)]
        return jax.grad(total, range(len(arguments)))(*arguments)
    if keras.backend.backend() == "torch":
        import torch

        x = torch.tensor(x, requires_grad=True)
        sources = [x, *(v.value for v in variables)]
        return [g.numpy() for g in torch.autograd.grad(function(x).sum(), sources)]
    import tensorflow as tf

    x = tf.constant(x)
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = function(x)
    return list(map(tf.convert_to_tensor, tape.gradient(y, [x, *variables])))


@pytest.mark.parametrize(("synapse", "summator"), COMBINATIONS)
def test_values_equal_the_literal_form(synapse, summator):
    layer, p = IFDense(3, synapse, summator, "linear"), random_pairs(0, 6, 4)
    output = to_numpy(layer(p.to_array().reshape(2, 3, 4, 2)))
    expected = literal_layer(p, layer.kernel_pairs, layer.bias_pairs, synapse, summator)
    np.testing.assert_allclose(output, expected.reshape(2, 3, 3, 2), atol=1e-6)


def test_transfers():
    p = random_pairs(0, 6, 4)
    layer = IFDense(3, "average", "average", "f_sigm")
    output = to_numpy(layer(p.to_array()))
    expected = neuron(p, layer.kernel_pairs, layer.bias_pairs, transfer="f_sigm")
    np.testing.assert_allclose(output, expected.to_array(), atol=1e-6)

    layer = IFDense(3, "average", "average", "learned")
    output = to_numpy(layer(p.to_array()))
    n = neuron(p, layer.kernel_pairs, layer.bias_pairs)
    logs = np.log(np.stack([n.mu, n.nu, n.pi], -1) + 1e-3)
    expected = special.softmax(layer.gain.numpy() * logs + layer.shift.numpy(), -1)
    np.testing.assert_allclose(output, expected[..., :2], atol=1e-4)


@pytest.mark.parametrize(("synapse", "summator"), COMBINATIONS)
@pytest.mark.parametrize(
    ("transfer", "copies"),
    [("linear", 1), ("f_sigm", 1), ("learned", 1), slow_on_jax("learned", 5)],
)
def test_gradients_are_finite_at_the_corners(synapse, summator, transfer, copies):
    layer, p = IFDense(3, synapse, summator, transfer), np.tile(CORNERS, (copies, 1))
    layer.build(p.shape)
    # The three neurons have their weights and biases at the three corners too.
    layer.kernel.assign(np.stack([1000 * np.eye(3)] * 2 * copies))
    layer.bias.assign(1000 * np.eye(3))
    found = gradients(layer, p, layer.trainable_variables)
    assert all(np.isfinite(gradient).all() for gradient in found)
    IFP.from_array(to_numpy(layer(p)))  # raises on an invalid pair


def test_the_output_layers_have_finite_gradients_where_they_are_sure():
    sure, loss = 1000 * np.eye(3, dtype="float32"), HesitantLoss()
    in_pairs, merged = IFSoftmax(as_pairs=True), IFIntegration()
    merged([sure, sure])
    merged.estimates = IFP([1, 0], [0, 1])
    for function in (
        lambda x: loss(ops.zeros(3), in_pairs(x)),
        lambda x: merged([ops.softmax(x), ops.softmax(-x)]),
    ):
        assert np.isfinite(gradients(function, sure)[0]).all()


@pytest.mark.parametrize(("synapse", "summator"), COMBINATIONS)
def test_gradients_equal_finite_differences(synapse, summator):
    layer = IFDense(2, synapse, summator, "linear")
    p = 0.98 * random_pairs(0, 1, 3).to_array() + 0.005
    layer.build(p.shape)
    [found] = gradients(layer, p.astype("float32"))
    weights = layer.kernel_pairs, layer.bias_pairs, synapse, summator
    for index in np.ndindex(p.shape):
        step = np.zeros_like(p)
        step[index] = 1e-6
        up, down = (
            literal_layer(IFP.from_array(p + s), *weights) for s in (step, -step)
        )
        assert float(found[index]) == pytest.approx((up - down).sum() / 2e-6, abs=1e-4)


@pytest.mark.parametrize("negation", [Sugeno(2), Yager(0.2), Yager(1)], ids=str)
def test_negations_on_tensors(negation):
    mu = np.array([0, 0.3, 1], "float32")
    np.testing.assert_allclose(negation(ops.array(mu)), negation(mu), atol=1e-6)
    assert np.isfinite(gradients(negation, mu)[0]).all()


@pytest.mark.parametrize("membership", ORACLES, ids=str)
def test_memberships_on_tensors(membership):
    result = membership(ops.array(X, "float32"))
    np.testing.assert_allclose(result, ORACLES[membership], atol=1e-6)


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda: IFDense(0), "units must be a whole number"),
        (lambda: IFDense(2, transfer="relu"), "unknown transfer 'relu'"),
        (lambda: IFDense(2, summator="sum"), "unknown summator 'sum'"),
        (lambda: IFDense(2, (ops.maximum, ops.maximum)), "not a valid pair"),
        (lambda: IFDense(2)(np.zeros((5, 3))), r"inputs, 2\), got \(5, 3\)"),
        (lambda: IFDense(2)(keras.Input((2,))), r"got \(None, 2\)"),
        (lambda: IFDense(2).kernel_pairs, "no weights yet"),
    ],
)
def test_bad_arguments(action, words):
    with pytest.raises(ValueError, match=words):
        action()


@pytest.mark.parametrize("inputs", [1, 3])
@pytest.mark.parametrize("bounds", [None, (-2, 3)])
def test_chebyshev_basis(inputs, bounds, tmp_path):
    x = np.random.default_rng(0).uniform(-2, 3, (6, inputs)).astype("float32")
    layer = ChebyshevBasis(6, alpha=1.5, bounds=bounds)
    model = keras.Sequential([keras.Input((inputs,)), layer])
    expected = Basis(6, 1.5, inputs, bounds)(x)
    assert model.output_shape == (None, expected.shape[1])
    np.testing.assert_allclose(model.predict(x, verbose=0), expected, atol=1e-4)
    assert np.isfinite(gradients(layer, 100 * x)[0]).all()
    model.save(tmp_path / "basis.keras")
    loaded = keras.models.load_model(tmp_path / "basis.keras")
    np.testing.assert_allclose(loaded(x), expected, atol=1e-4)


def test_a_single_sample_needs_no_batch_axis():
    layer, p = IFDense(3), random_pairs(0, 4).to_array()
    np.testing.assert_allclose(
        to_numpy(layer(p)), to_numpy(layer(p[None]))[0], atol=1e-5
    )


def test_another_number_of_inputs_is_refused():
    layer = IFDense(2, "average", "average")
    layer(np.zeros((1, 3, 2)))
    with pytest.raises(ValueError, match="incompatible"):
        layer(np.zeros((1, 4, 2)))


@pytest.mark.parametrize("summator", FORMULAS)
@pytest.mark.parametrize("synapse", [FORMULAS[0], *map(slow_on_jax, FORMULAS[1:])])
def test_the_loops_give_the_values_and_slopes_of_the_literal_form(synapse, summator):
    join, merge = BUILT_IN[synapse].phi, BUILT_IN[summator].phi
    rng = np.random.default_rng(0)
    p, w = rng.uniform(0.05, 0.95, (2, 3, 6)), rng.uniform(0.05, 0.95, (6, 3))
    p[0, 0, 0], p[1, 1, 2] = 0, 1  # one factor of a product is then 0

    def literal(p, w):
        return merge.reduce(join.combine(w, p[..., None]), -2)

    def differences(x, function):
        steps = 1e-7 * np.eye(x.size).reshape(-1, *x.shape)
        gaps = [(function(x + h) - function(x - h)) @ [1, 2, 3] for h in steps]
        return np.reshape([gap.sum() / 2e-7 for gap in gaps], x.shape)

    def looped(p, w):
        tensors = (ops.convert_to_tensor(x, "float32") for x in (p, w))
        return merge_input_by_input(*tensors, join, merge) * ops.arange(1.0, 4)

    found = (
        to_numpy(looped(p, w)) / [1, 2, 3],
        *gradients(lambda x: looped(x, w), np.float32(p)),
        *gradients(lambda x: looped(p, x), np.float32(w)),
    )
    slopes = (
        differences(p, lambda x: literal(x, w)),
        differences(w, lambda x: literal(p, x)),
    )
    for ours, expected in zip(found, (literal(p, w), *slopes), strict=True):
        np.testing.assert_allclose(ours, expected, atol=2e-5)


@pytest.mark.parametrize(
    ("summator", "xla"),
    [
        slow_on_jax("optimistic", False),
        ("strongly_optimistic", True),
        pytest.param("optimistic", True, marks=pytest.mark.slow),
        pytest.param("average", False, marks=pytest.mark.slow),
        pytest.param("average", True, marks=pytest.mark.slow),
        pytest.param("strongly_optimistic", False, marks=pytest.mark.slow),
    ],
)
def test_a_wide_layer_is_the_neuron_and_trains_on_any_batch(summator, xla):
    if xla and keras.backend.backend() == "torch":
        pytest.skip("XLA is not PyTorch's")
    keras.utils.set_random_seed(0)
    layer, p = IFDense(3, "pessimistic", summator, "linear"), random_pairs(0, 7, 12)
    front = keras.layers.Dense(2, "softmax")  # so that gradients pass through the layer
    model = keras.Sequential([keras.Input((12, 2)), front, layer])
    model.compile(keras.optimizers.SGD(0.5), "mse", jit_compile=xla)
    losses = model.fit(p.to_array(), np.zeros((7, 3, 2)), 4, 5, verbose=0).history[
        "loss"
    ]
    assert losses[-1] < losses[0]
    w, b = layer.kernel_pairs, layer.bias_pairs
    expected = literal_layer(p, w, b, "pessimistic", summator)
    np.testing.assert_allclose(
        keras.ops.convert_to_numpy(layer(p.to_array())), expected, atol=1e-6
    )
