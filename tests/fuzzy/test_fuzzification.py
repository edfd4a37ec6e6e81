import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from ifkit import (
    IFP,
    Gaussian,
    MinMax,
    NsN,
    Sigmoid,
    Sugeno,
    Trapezoidal,
    Triangular,
    Yager,
    defuzzify,
    fuzzify,
)
from ifkit._base.validation import class_labels
from tests.support import is_valid

X = np.linspace(-2, 12, 141)
MASKED = np.ma.masked_equal([36, 38, 40, 0], 0)
ORACLES = {
    MinMax(): (X + 2) / 14,
    MinMax(0, 10): np.interp(X, [0, 10], [0, 1]),
    Gaussian(4, 2): stats.norm.pdf(X, 4, 2) / stats.norm.pdf(4, 4, 2),
    Sigmoid(4, -1.5): special.expit(-1.5 * (X - 4)),
    Triangular(0, 2, 10): np.interp(X, [0, 2, 10], [0, 1, 0]),
    Trapezoidal(0, 2, 5, 10): np.interp(X, [0, 2, 5, 10], [0, 1, 1, 0]),
}
negations = st.builds(Sugeno, st.floats(0, 100)) | st.builds(Yager, st.floats(0.05, 1))


@pytest.mark.parametrize("membership", ORACLES, ids=str)
def test_memberships(membership):
    assert membership(X) == pytest.approx(ORACLES[membership])


@given(
    st.lists(st.floats(-1e9, 1e9), min_size=1),
    st.sampled_from(list(ORACLES)),
    negations,
)
def test_fuzzify_is_always_valid(x, membership, negation):
    assert is_valid(fuzzify(x, membership, negation))


@given(st.floats(0.01, 0.99), negations)
def test_a_negation_is_its_own_inverse_and_stays_under_the_edge(mu, negation):
    assert negation(negation(mu)) == pytest.approx(mu, rel=1e-6)
    assert mu + negation(mu) <= 1 + 1e-12
    assert negation([0, 1]).tolist() == [1, 0]


def test_known_negations():
    assert Sugeno(0.5)(0.4) == pytest.approx(0.5)
    assert Yager(0.5)(0.36) == pytest.approx(0.16)


def test_upright_flanks():
    assert Triangular(0, 0, 2)([-1, 0, 1]).tolist() == [0, 1, 0.5]
    assert Trapezoidal(0, 1, 2, 2)([0.5, 2, 2.1]).tolist() == [0.5, 1, 0]


def test_awkward_images():
    assert (fuzzify(np.full((4, 4), 7)) == IFP(0, 1)).all()
    assert fuzzify([]).shape == (0,)
    image = np.array([-100, 0, 100], dtype=np.int8)
    assert fuzzify(image).mu.tolist() == [0, 0.5, 1]
    assert fuzzify(image, MinMax(image.min(), image.max())).mu.tolist() == [0, 0.5, 1]


def test_a_series_and_an_array_with_nothing_masked_are_plain_arrays():
    for x in (pd.Series([36, 38, 40]), MASKED[:3]):
        assert Sugeno(2)(MinMax()(x)).tolist() == [1, 0.25, 0]


def test_fixed_bounds_give_a_patch_the_membership_of_its_slice():
    image, fixed = np.random.default_rng(0).random((8, 8)), MinMax(0, 1)
    assert (fuzzify(image[2:4, 2:4], fixed) == fuzzify(image, fixed)[2:4, 2:4]).all()


@pytest.mark.parametrize("negation", [None, Sugeno(0.8), Yager(0.4)])
@pytest.mark.parametrize(
    ("membership", "side", "x"),
    [
        (MinMax(0, 10), None, [0, 3, 10]),
        (Sigmoid(4, -1.5), None, [0, 3, 10]),
        (Gaussian(4, 2), "left", [0, 3]),
        (Gaussian(4, 2), "right", [5, 9]),
        (Triangular(0, 2, 10), "right", [2, 7, 10]),
        (Trapezoidal(0, 2, 5, 10), "left", [0, 1, 2]),
    ],
)
def test_the_way_back(membership, side, x, negation):
    a = fuzzify(x, membership, negation or Sugeno(2))
    assert defuzzify(a, membership, negation, side) == pytest.approx(x)


def test_nu_votes_when_the_negation_is_given():
    assert defuzzify(IFP(0.4, 0.4), MinMax(0, 1), Sugeno(0)) == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda: Sugeno(-0.5), "lam .* got -0.5"),
        (lambda: Sugeno(np.nan), "lam must be finite"),
        (lambda: Sugeno("2"), "lam must be one number"),
        (lambda: Yager(1.5), "alpha .* got 1.5"),
        (lambda: Yager(0), "alpha .* got 0"),
        (lambda: Yager(0.5)(1.2), "mu must be between 0 and 1"),
        (lambda: MinMax(3, 3), "low must be below high"),
        (lambda: MinMax(low=3), "both low and high"),
        (lambda: Gaussian(0, 0), "sigma"),
        (lambda: Sigmoid(0, 0), "slope"),
        (lambda: Triangular(0, 3, 2), "peak=3"),
        (lambda: Trapezoidal(1, 1, 1, 1), "corners"),
        (lambda: fuzzify([1, np.nan]), "x must be finite, got nan at index 1"),
        (lambda: fuzzify(38), "one number has no range"),
        (lambda: fuzzify([1, 2], MinMax), "membership must be like"),
        (lambda: fuzzify([1, 2], Sugeno(2)), "membership must be like"),
        (lambda: fuzzify([0, 1], negation=MinMax()), "negation must be like"),
        (lambda: defuzzify(IFP(0.5, 0), MinMax()), "no bounds"),
        (lambda: defuzzify(fuzzify([36, 38, 40])), "argument: 'membership'"),
        (lambda: fuzzify(MASKED), "x has a masked value at index 3"),
        (lambda: fuzzify([MASKED, MASKED]), r"masked value at index \(0, 3\)"),
        (lambda: MinMax(0, 50)(MASKED), "masked value"),
        (lambda: IFP(MASKED / 100, 0), "mu has a masked value"),
        (lambda: NsN(MASKED), "c has a masked value"),
        (lambda: class_labels("y", MASKED, 50), "y has a masked value"),
        (lambda: defuzzify(IFP(0.5, 0), Gaussian(0, 1)), "side="),
        (lambda: defuzzify(IFP(1, 0), Sigmoid(0, 1)), "must be finite"),
    ],
)
def test_bad_arguments(action, words):
    with pytest.raises((ValueError, TypeError), match=words):
        action()
