import operator

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from ifkit import NsFunction, NsN, datasets

reals = st.floats(-9, 9).map(lambda x: round(x, 3))
ranges = st.tuples(reals, reals).map(sorted)
BINARY = [operator.add, operator.sub, operator.mul, operator.truediv]
UNARY = [np.sin, np.cos, np.tanh, np.exp, np.square, abs, operator.neg]


def numbers(count):
    def build(indeterminacy, *parts):
        return [NsN(c, u, indeterminacy) for c, u in parts]

    return st.builds(build, ranges, *[st.tuples(reals, reals)] * count)


def sampled(*values):
    i = np.linspace(*values[0].indeterminacy, 2001)
    return [n.c + n.u * i for n in values]


def encloses(number, values):
    slack = 1e-9 * (1 + np.abs(values).max())
    return number.lower - slack <= values.min() and values.max() <= number.upper + slack


def bounds(number):
    return pytest.approx([number.lower, number.upper], rel=1e-9, abs=1e-9)


def test_the_paper_s_example():
    n = NsN(5, 3)
    assert bounds(n) == [5, 8]
    assert bounds(NsN(5, 3, indeterminacy=(0, 2))) == [5, 11]
    assert bounds(n.over((1, 3))) == [8, 14]


@given(numbers(2))
def test_sum_and_difference_are_exact(operands):
    for operation in BINARY[:2]:
        values = operation(*sampled(*operands))
        assert bounds(operation(*operands)) == [values.min(), values.max()]


@given(numbers(2))
def test_product_and_quotient_are_the_extremes_over_the_ends(operands):
    a, b = operands
    for operation in BINARY[2 : 4 if b.lower * b.upper > 0 else 3]:
        corners = [operation(x, y) for x in a.ends for y in b.ends]
        assert bounds(operation(a, b)) == [min(corners), max(corners)]


@given(numbers(3), st.sampled_from(BINARY), st.sampled_from(BINARY))
def test_a_chain_encloses_the_truth(operands, first, second):
    a, b, c = operands
    assume(b.lower * b.upper > 1e-6 and c.lower * c.upper > 1e-6)
    x, y, z = sampled(a, b, c)
    result = second(first(a, b), c)
    assert result.lower <= result.upper
    assert encloses(result, second(first(x, y), z))


def test_a_product_does_not_cancel_against_i():
    i = NsN(0, 1)
    assert (i * i - i).lower <= -0.25


@given(numbers(1), st.sampled_from([*UNARY, lambda n: n**3, lambda n: n**4]))
def test_functions_give_their_range(operands, function):
    values, result = function(*sampled(*operands)), function(*operands)
    assert encloses(result, values)
    tight = pytest.approx([values.min(), values.max()], abs=0.01 * (1 + np.ptp(values)))
    assert [result.lower, result.upper] == tight


def test_plain_numbers_keep_a_line_a_line():
    n = NsN(5, -3, (1, 2))
    result = (1 - np.array([2.0, -1.0]) * n) / 2
    assert result.is_linear
    assert (result == NsN([-4.5, 3], [3, -1.5], (1, 2))).all()
    assert bounds(1 / NsN(1, 1)) == [0.5, 1]
    assert bounds(2 ** NsN(1, 2)) == [2, 8]
    assert bounds(np.sqrt(np.log(NsN(1, np.e**4 - 1)))) == [0, 2]


def test_arrays():
    c = np.array([[1.0, 2.0], [3.0, 4.0]])
    n = NsN(c, [1, -1])
    c[0, 0] = 99
    assert (n.shape, len(n), list(n[0])) == ((2, 2), 2, [NsN(1, 1), NsN(2, -1)])
    assert n.lower.tolist() == [[1, 1], [3, 3]]
    assert not (n * n)[0].is_linear
    assert NsN(1, 1) != NsN(2, -1)
    assert NsN(1) == 1 != NsN(1, 1)
    assert NsN(1e-13) != NsN(5e-13)
    assert (NsN.stack(n, axis=1)[1] == n[:, 1]).all()
    assert not NsN.stack([n, n * n]).is_linear
    with pytest.raises(ValueError, match="read-only"):
        n.c[0, 0] = 0


def test_functions_of_several_variables():
    y = NsFunction(lambda a, b, i: (2 + i) * a - np.cos(b) * i)
    a, b = NsN(1, 0.5, (0, 2)), NsN(0, 2, (0, 2))
    i = np.linspace(0, 2, 101)
    values = (2 + i) * (1 + 0.5 * i) - np.cos(2 * i) * i
    assert y.at(i, a, b) == pytest.approx(values)
    assert y.chord(a, b).ends == pytest.approx((values[0], values[-1]))
    assert encloses(y(a, b), values)
    assert y(3, 0) == NsN(6, 2)


def test_the_jrc_table():
    length, roughness = datasets.jrc()
    assert length.upper == pytest.approx(np.arange(10.2, 101, 10))
    assert roughness.upper[[0, 3, 9]] == pytest.approx([14.552, 14.226, 14.011])


def test_a_plain_interval():
    interval = NsN.from_bounds([1, 2], 3)
    assert not interval.is_linear
    assert (interval - interval).lower.tolist() == [-2, -1]
    with pytest.raises(ValueError, match=r"\[4, 3\] at index 1 has lower above"):
        NsN.from_bounds([1, 4], 3)


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (
            lambda: NsN(1, 1) / NsN([1, -1], 2),
            r"\[-1, 1\] at index 1, which holds zero",
        ),
        (lambda: NsN(1, 1) / NsN(0, 1), "holds zero"),
        (lambda: NsN(1, 1) / 0, "holds zero"),
        (lambda: NsN(1, 1) + NsN(1, 1, (0, 2)), r"ranges of I, \[0, 1\] and \[0, 2\]"),
        (lambda: NsN(1, 1, (2, 0)), "indeterminacy must be"),
        (lambda: NsN(1, [0, np.nan]), "u must be finite, got nan at index 1"),
        (lambda: NsN([1, 2], [1, 2, 3]), "do not broadcast"),
        (lambda: NsN(1, 1).at(2), "i must be between 0 and 1"),
        (lambda: (NsN(1, 1) * NsN(1, 1)).over((0, 2)), "cannot change its range"),
        (lambda: np.sin(NsN(1, 1)).at(0), "only as an interval"),
        (lambda: np.log(NsN(0, 1)), r"log is not finite on all of \[0, 1\]"),
        (lambda: NsN(-1, 2) ** 0.5, "must be whole"),
        (lambda: NsN(-1, 2) ** -2, "no negative power"),
        (lambda: NsN.from_ends(1, 2, (1, 1)), "I is fixed"),
        (lambda: np.tan(NsN(1, 1)), "no rule for np.tan"),
        (lambda: np.asarray(NsN(1, 1)), "not one number"),
    ],
)
def test_bad_arguments(action, words):
    with pytest.raises((ValueError, TypeError), match=words):
        action()
