from functools import reduce
from operator import add, mul

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance as scipy_distance

from ifkit import IFP, distance, entropy, ifwa, ifwg, similarity
from tests.support import is_valid, pairs, random_pairs

kinds = st.tuples(st.sampled_from(["euclidean", "hamming"]), st.booleans())


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_means_equal_their_definitions(axis):
    a, w = random_pairs(0, 4, 4, 4), [0.1, 0.2, 0.3, 0.4]
    slices = [IFP(a.mu.take(j, axis), a.nu.take(j, axis)) for j in range(4)]
    assert (ifwa(a, w, axis) == reduce(add, map(mul, w, slices, strict=False))).all()
    assert (ifwg(a, w, axis) == reduce(mul, map(pow, slices, w, strict=False))).all()


@given(st.lists(pairs, min_size=1, max_size=6))
def test_means_are_valid_and_ordered(items):
    a = IFP([x.mu for x in items], [x.nu for x in items])
    high, low = ifwa(a), ifwg(a)
    assert is_valid(high)
    assert is_valid(low)
    assert a.mu.min() - 1e-12 <= high.mu <= a.mu.max() + 1e-12
    assert low.mu <= high.mu + 1e-12


def test_a_zero_weight_removes_a_pair():
    a = IFP([0.5, 1, 0.2], [0.3, 0, 0.6])
    result = ifwa(a, [0.5, 0, 0.5]).to_array()
    assert result == pytest.approx([0.367544, 0.424264], abs=1e-6)
    assert ifwg(~a, [0.5, 0, 0.5]) == ifwg(~a[[0, 2]])
    assert ifwa(a) == IFP(1, 0)


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ([1, 1], "sum to 1, got 2"),
        ([1.5, -0.5], "got -0.5 at index 1"),
        ([np.nan, 1], "got nan"),
        ([1], r"shape \(2,\)"),
    ],
)
def test_bad_weights(weights, words):
    with pytest.raises(ValueError, match=f"weights .*{words}"):
        ifwa(random_pairs(0, 2), weights)


def test_bad_arguments():
    with pytest.raises(ValueError, match="no pairs"):
        ifwa(IFP([], []))
    with pytest.raises(ValueError, match="unknown metric 'cosine'"):
        distance(IFP(0, 0), IFP(0, 0), "cosine")


@given(pairs, pairs, kinds)
def test_distance_agrees_with_scipy(a, b, kind):
    metric, hesitation = kind
    u, v = ([x.mu, x.nu, x.pi][: 2 + hesitation] for x in (a, b))
    expected = {
        "euclidean": scipy_distance.euclidean(u, v) / 2**0.5,
        "hamming": scipy_distance.cityblock(u, v) / 2,
    }[metric]
    assert distance(a, b, *kind) == pytest.approx(expected, abs=1e-12)
    assert similarity(a, b, *kind) == pytest.approx(1 - expected, abs=1e-12)


@given(pairs, pairs, pairs, kinds)
def test_distance_is_a_metric_up_to_one(a, b, c, kind):
    assert distance(a, a, *kind) == 0
    assert 0 <= distance(a, b, *kind) == distance(b, a, *kind) <= 1
    assert (
        distance(a, c, *kind) <= distance(a, b, *kind) + distance(b, c, *kind) + 1e-12
    )


@given(pairs)
def test_entropy_is_the_ratio_of_distances_to_the_corners(a):
    near, far = sorted(distance(a, end, "hamming") for end in (IFP(1, 0), IFP(0, 1)))
    assert entropy(a) == entropy(~a) == pytest.approx(near / far)
