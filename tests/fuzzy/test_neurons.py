import tracemalloc
from itertools import product

import numpy as np
import pytest

from ifkit import FORMULAS, IFP, PairLayer, f_sigm, neuron, propagate, signal_bounds
from tests.support import PAPER, literal_layer, random_pairs

SUMMATORS = [*PAPER, "pooled_average"]
P, W, B = IFP(0.6, 0.2), IFP(0.3, 0.5), IFP(0.4, 0.3)


def test_the_worked_example_as_corrected():
    expected = [(0.832, 0.03), (0.6, 0.2), (0.425, 0.325), (0.3, 0.5), (0.072, 0.72)]
    for name, pair in zip(FORMULAS, expected, strict=True):
        assert neuron(P, W, B, name, name) == IFP(*pair)
    assert neuron(P, W, B, "average", "pooled_average") == IFP(1.3 / 3, 1 / 3)


@pytest.mark.parametrize(("synapse", "summator"), list(product(PAPER, SUMMATORS)))
@pytest.mark.parametrize("inputs", [1, 4])
def test_every_combination_equals_the_literal_form(synapse, summator, inputs):
    p, w, b = random_pairs(0, 6, inputs), random_pairs(1, inputs, 3), random_pairs(2, 3)
    expected = literal_layer(p, w, b, synapse, summator)
    result = neuron(p.reshape(2, 3, inputs), w, b, synapse, summator)
    assert result.to_array() == pytest.approx(expected.reshape(2, 3, 3, 2))


def test_own_functions_in_both_places():
    p, w, b = random_pairs(0, 6, 4), random_pairs(1, 4, 3), random_pairs(2, 3)
    mine = (lambda x, y: x * y, lambda x, y: 1 - (1 - x) * (1 - y))
    expected = literal_layer(p, w, b, "strongly_pessimistic", "strongly_pessimistic")
    assert neuron(p, w, b, mine, mine).to_array() == pytest.approx(expected)


def test_own_functions_take_the_weight_first_and_the_bias_last():
    first, last = (lambda x, y: x,) * 2, (lambda x, y: y,) * 2
    p, w, b = random_pairs(0, 5, 2), random_pairs(1, 2, 3), random_pairs(2, 3)
    assert (neuron(p, w, b, first, first) == w[0]).all()
    assert (neuron(p, w, b, last, first) == p[:, :1]).all()
    assert (neuron(p, w, b, first, last) == b).all()
    assert neuron(p, w, b, first, "average").shape == (5, 3)


def test_f_sigm():
    n = neuron(P, W, B).to_array()
    expected = (
        2 / 3 * (1 + np.exp(n)) / (2 + np.exp(n))
    )  # the form in the paper's proof
    assert neuron(P, W, B, transfer="f_sigm").to_array() == pytest.approx(expected)
    assert f_sigm(neuron(P, W, B)) == IFP(*expected)


def test_many_samples_go_through_in_blocks():
    p, w, b = random_pairs(0, 20_000, 64), random_pairs(1, 64, 64), random_pairs(2, 64)
    tracemalloc.start()
    result = neuron(p, w, b, "pessimistic", "optimistic")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150e6  # all the synapses at once would take 655 MB
    expected = literal_layer(p[-1:], w, b, "pessimistic", "optimistic")
    assert result[-1:].to_array() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"synapse": "hopeful"}, "unknown synapse 'hopeful': choose from"),
        ({"summator": (max,)}, "summator must be"),
        ({"summator": (max, min)}, "two whole arrays"),
        ({"transfer": "learned"}, "unknown transfer"),
        ({"synapse": (np.maximum, np.maximum)}, "not a valid pair"),
        (
            {"w": random_pairs(0, 2, 3), "b": random_pairs(0, 3)},
            r"got p \(\), w \(2, 3\)",
        ),
        ({"p": random_pairs(0, 2), "w": random_pairs(0, 3)}, r"got p \(2,\)"),
        ({"p": [0.6, 0.2]}, "p must be an IFP"),
    ],
)
def test_bad_arguments(options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        neuron(**{"p": P, "w": W, "b": B, **options})


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("strong", [True, False])
def test_bounds_enclose_any_mixture(seed, strong):
    rng = np.random.default_rng(seed)
    names = SUMMATORS if strong else [s for s in SUMMATORS if "strongly" not in s]
    layers = [
        PairLayer(random_pairs(rng, 3, 3), random_pairs(rng, 3), transfer)
        for transfer in rng.choice(["linear", "f_sigm"], 4)
    ]
    signal = random_pairs(rng, 50, 3)
    lower, upper = signal_bounds(signal, layers, strong)
    for depth, (w, b, transfer) in enumerate(layers, start=1):
        signal = neuron(signal, w, b, *rng.choice(names, 2), transfer)
        assert ((lower[depth] <= signal) & (signal <= upper[depth])).all()


def test_fates():
    layer = PairLayer(IFP([[0.1, 0.5, 0.9, 0.1]], 0), IFP([0.1, 0.5, 0.9, 0.5], 0))
    bounds = signal_bounds(IFP([[0.1], [0.9]], 0), [layer], strong=False)
    assert bounds.fate(0.3, 0.8).tolist() == [
        ["fading", "undecided", "undecided", "undecided"],
        ["undecided", "reaching", "blocking", "undecided"],
    ]
    assert bounds.fate(0.3, depth=0).tolist() == [["fading"], ["reaching"]]
    with pytest.raises(ValueError, match=r"blocking must be between 0\.5 and 1"):
        bounds.fate(0.5, 0.2)
    with pytest.raises(TypeError, match="layer 1 is a tuple"):
        propagate(P, [(W, B)])
