import re
import subprocess
import sys
import tracemalloc
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial import chebyshev
from scipy import special
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score

from ifkit import NCONN, NsN, datasets
from ifkit.nconn import Basis
from ifkit.nconn.least_squares import Problem
from ifkit.nconn.selection import leave_one_out_losses


def example_1(along):
    x = NsN(-1 + 2 * along, 0.02 + 0.003 * along)
    ends = [
        1 + 0.3 * i + (0.5 + 0.2 * i) * v * np.cos(np.pi * v)
        for i, v in enumerate(x.ends)
    ]
    return x, NsN.from_ends(*ends)


def example_2(along):
    x = NsN(along, 0.002)
    ends = [
        (1 + i / 2) * ([0.6, 0.3, 0.1] @ np.sin(np.outer([1, 3, 5], np.pi * v)))
        for i, v in enumerate(x.ends)
    ]
    return x, NsN.from_ends(*ends)


EVEN = np.linspace(0, 1, 101)
X, Y = example_1(EVEN)


def paper_neurons(x, hidden, alpha):
    return chebyshev.chebvander(special.expit(alpha * x), hidden - 1)


def literal_rule(x, y, hidden, alpha, rate, passes):
    q, w = (
        paper_neurons(x, hidden, alpha),
        np.random.RandomState(0).uniform(-0.1, 0.1, hidden),
    )
    frozen, running = [], []
    for _ in range(passes):
        running.append(0)
        for q_k, y_k in zip(q, y, strict=True):
            e = y_k - q_k @ w
            w, running[-1] = w + rate * e * q_k, running[-1] + e * e / 2
        frozen.append(np.sum((y - q @ w) ** 2) / 2)
    return w, frozen, running


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (example_1(EVEN), (8, 2.5, 0.25, 20)),
        (example_2(EVEN), (8, 8, 0.3, 20)),
        (example_2(np.linspace(0, 1, 201)), (8, 8, 0.3, 20)),
        (example_1(np.linspace(0, 1, 5000)), (8, 2.5, 0.1, 2)),
        (datasets.jrc(), (8, 8, 0.11, 5)),
    ],
    ids=["example 1", "example 2", "201 samples", "several blocks", "jrc"],
)
def test_the_paper_s_algorithm_equals_a_plain_loop(data, settings):
    x, y = data
    model = NCONN.as_published(*settings, random_state=0).fit(x, y)
    for i in (0, 1):
        w, frozen, running = literal_rule(x.at(i), y.at(i), *settings)
        assert model.weights_.at(i) == pytest.approx(w)
        assert model.error_history_[:, i] == pytest.approx(frozen)
        assert model.running_error_history_[:, i] == pytest.approx(running)
    assert model.error_ == pytest.approx(model.error(x, y))


def test_a_diverging_rate_is_refused_and_the_named_one_runs():
    x, y = example_2(np.linspace(0, 1, 501))
    assert literal_rule(x.at(0), y.at(0), 8, 8, 0.3, 20)[1][-1] > 1e20
    with pytest.raises(ValueError, match=r"learning_rate=0\.3 diverges") as refusal:
        NCONN.as_published(8, 8, 0.3, 20).fit(x, y)
    named = float(re.search(r"=([\d.]+) does not", str(refusal.value))[1])
    assert NCONN.as_published(8, 8, named, 200).fit(x, y).error_.max() < 100
    fewer = example_2(np.linspace(0, 1, 301))  # steps overshoot, yet passes converge
    assert NCONN.as_published(8, 8, 0.3, 200).fit(*fewer).error_.max() < 100
    with pytest.raises(ValueError, match="diverges"):
        NCONN.as_published(8, 8, 1e6, 20).fit(x, y)


@pytest.mark.parametrize("rate", np.arange(0.1, 1, 0.05).round(2))
def test_only_what_really_diverges_is_refused(rate):
    x, y = X[::5], Y[::5]
    with np.errstate(all="ignore"):
        final = [
            literal_rule(x.at(i), y.at(i), 8, 2.5, rate, 300)[1][-1] for i in (0, 1)
        ]
    if np.max(final) < 1e4:
        NCONN.as_published(8, 2.5, rate, 20).fit(x, y)
    else:
        with pytest.raises(ValueError, match="diverges"):
            NCONN.as_published(8, 2.5, rate, 20).fit(x, y)


def test_stopping_on_the_error():
    model = NCONN.as_published(8, 2.5, 0.25, 100, tol=0.5, random_state=0).fit(X, Y)
    assert model.error_.max() <= 0.5 < model.error_history_[-2].max()
    assert model.n_iter_ == len(model.error_history_) < 100
    with pytest.warns(ConvergenceWarning, match="after 3 passes"):
        model.set_params(max_iter=3).fit(X, Y)


def test_least_squares_equals_numpy_s():
    x, y = example_1(np.linspace(0, 1, 10_000))
    model = NCONN(8, alpha=2.5, scale=False).fit(x, y)
    for i in (0, 1):
        w, [residual], *_ = np.linalg.lstsq(paper_neurons(x.at(i), 8, 2.5), y.at(i))
        assert model.weights_.at(i) == pytest.approx(w)
        assert model.error_[i] == pytest.approx(residual / 2)


@pytest.mark.parametrize("hidden", [16, None])
@pytest.mark.parametrize(
    ("example", "printed"),
    [(example_1, [3.2941, 8.5088]), (example_2, [0.5525, 1.1261])],
)
def test_a_hundred_times_below_the_paper(example, printed, hidden):
    model = NCONN(hidden).fit(*example(EVEN))
    unseen = example(np.random.default_rng(0).random(101))
    assert (100 * model.error_ < printed).all()
    assert (100 * model.error(*unseen) < printed).all()


@pytest.mark.parametrize("hidden", [8, 16, None])
def test_a_hundred_times_below_the_paper_on_rock(hidden):
    assert (100 * NCONN(hidden).fit(*datasets.jrc()).error_ < [3.2715, 22.3275]).all()


def test_units_do_not_matter():
    expected = NCONN(8).fit(X, Y).predict(X).lower
    moved = 1e4 * X + 1e6
    assert NCONN(8).fit(moved, Y).predict(moved).lower == pytest.approx(expected)


def test_the_leave_one_out_shortcut_equals_refitting():
    x, y = (np.stack(n.ends)[..., None] for n in datasets.jrc())
    basis, sizes = Basis(6, 1, bounds=(0, 100)), [1, 4, 6]
    expected = np.zeros((3, 10))
    for (row, size), end, k in product(enumerate(sizes), range(2), range(10)):
        q, keep = basis(x[end])[:, :size], np.arange(10) != k
        miss = q[k] @ np.linalg.lstsq(q[keep], y[end, keep])[0] - y[end, k]
        expected[row, k] += miss.item() ** 2 / y.var()
    assert leave_one_out_losses(
        Problem(basis, x, y), sizes, np.arange(10)
    ) == pytest.approx(expected)


@pytest.mark.parametrize("n", [40, 200, 2000, 20_000])
@pytest.mark.parametrize("layout", ["levels", "clusters", "long tail"])
def test_the_default_stays_sane_between_uneven_samples(layout, n):
    for seed in range(10):
        rng = np.random.default_rng(seed)
        x = {
            "levels": rng.integers(0, 5, n) / 4,
            "clusters": rng.integers(0, 2, n) + rng.normal(0, 0.03, n),
            "long tail": rng.lognormal(0, 1, n) / 30,
        }[layout]
        model = NCONN().fit(x, 10 + x + rng.normal(0, 0.1, n))
        between = np.linspace(x.min(), x.max(), 100)
        assert np.abs(model.predict(between).c - 10 - between).max() < 0.6


def test_neurons_that_add_nothing_get_no_weight():
    levels = np.repeat(np.linspace(0, 1, 5), 400)
    for hidden in (None, 8):
        between = NCONN(hidden).fit(levels, 10 + levels).predict([0.1, 0.4])
        assert between.c == pytest.approx([10.1, 10.4], abs=0.01)
    stuck = NCONN(4).fit(np.c_[EVEN, np.full(101, 3)], 10 + EVEN)
    assert stuck.predict([[0.5, 3], [0.5, 4]]).c == pytest.approx([10.5, 10.5])


def test_intervals_in_give_intervals_out():
    product = NsN(EVEN + 1, -1) * NsN(EVEN + 1, -0.5)
    answer = NCONN().fit(EVEN, product).predict(0.5)
    assert not answer.is_linear
    assert [answer.lower, answer.upper] == pytest.approx([0.5, 2.25])


def test_a_table_s_columns_must_keep_their_order():
    table = pd.DataFrame({"a": EVEN, "b": EVEN**2})
    with pytest.raises(ValueError, match="same order"):
        NCONN().fit(table, EVEN).predict(table[["b", "a"]])


def test_the_default_size_does_not_chase_noise():
    rng = np.random.default_rng(0)
    x = rng.random(20)
    model = NCONN().fit(x, 2 * x + rng.normal(0, 0.1, 20))
    assert (
        np.abs(model.predict(np.sort(x)[:-1] + 0.01).c - 2 * np.sort(x)[:-1]).max()
        < 0.2
    )


def test_awkward_data():
    assert NCONN().fit([3.0], [7.0]).predict([4.0]) == NsN(7)
    assert NCONN(8).fit(np.ones(5), np.arange(5)).predict(1) == NsN(2)
    twice = np.tile([0.0, 1.0, 2.0], 2)
    assert NCONN().fit(twice, twice**2).predict(twice).c == pytest.approx(twice**2)
    assert NCONN(4).fit(X, Y).predict(X[:0]).shape == (0,)
    crossing = NsN(0, np.linspace(-1, 1, 101))  # the ends swap half way
    assert NCONN().fit(EVEN, crossing).predict(EVEN).u == pytest.approx(
        crossing.u, abs=1e-6
    )


def test_the_basis_for_several_inputs():
    basis, x = Basis(6, 2, inputs=3), np.random.default_rng(0).normal(size=(7, 3))
    kept = [k for k in product(range(6), repeat=3) if np.prod(np.add(k, 1)) <= 6]
    kept.sort(key=lambda k: np.prod(np.add(k, 1)))
    each = paper_neurons(x, 6, 2)
    expected = [each[:, 0, a] * each[:, 1, b] * each[:, 2, c] for a, b, c in kept]
    assert basis(x) == pytest.approx(np.transpose(expected))


@pytest.mark.parametrize(
    "options", [{}, {"hidden": 8, "solver": "delta", "max_iter": 30}]
)
def test_five_inputs_and_two_outputs(options):
    def data(seed):
        x = NsN(np.random.default_rng(seed).uniform(0, 5, (600, 5)), 0.01, (1, 3))
        ends = [np.c_[np.sin(v[:, 0]) + v[:, 1] * v[:, 2], v.sum(1)] for v in x.ends]
        return x, NsN.from_ends(*ends, (1, 3))

    model = NCONN(random_state=0, **options).fit(*data(0))
    x, y = data(1)
    assert model.predict(x).shape == (600, 2)
    assert model.predict(x).indeterminacy == (1, 3)
    assert model.score(x, y) > 0.999


@given(
    st.integers(0, 10_000),
    st.integers(1, 20),
    st.sampled_from([0.3, 1, 2.5, 8]),
    st.booleans(),
    st.floats(-1.5, 1.5),
    st.floats(0, 2),
)
def test_the_enclosure_holds_every_sampled_value(
    seed, hidden, alpha, scale, low, width
):
    noise = np.random.default_rng(seed).normal(size=(2, 30, 2))
    model = NCONN(hidden, alpha=alpha, scale=scale).fit(
        np.linspace(-1, 1, 30), NsN(*noise)
    )
    box = model.enclose(NsN(low + width, -width))
    dense = model.predict(np.linspace(low, low + width, 3001))
    least, most = dense.lower.min(axis=0), dense.upper.max(axis=0)
    assert (box.lower <= least).all()
    assert (most <= box.upper).all()
    rounding = 1e-10 * np.abs(model.weights_.ends).sum()
    if abs(low) <= 1 and low + width <= 1:
        assert (box.upper - box.lower <= 1.011 * (most - least) + rounding).all()


def test_scikit_learn_s_habits():
    model = NCONN(hidden=8)
    assert clone(model).get_params() == model.get_params()
    with pytest.raises(NotFittedError):
        model.predict(X)
    folds = KFold(5, shuffle=True, random_state=0)
    assert cross_val_score(model, X, Y, cv=folds).min() > 0.999
    search = GridSearchCV(model, {"hidden": [2, 10]}, cv=folds).fit(X, Y)
    assert search.best_params_ == {"hidden": 10}


def test_a_million_samples_need_little_memory():
    x = NsN(np.linspace(0, 1, 1_000_000), 0.002)
    tracemalloc.start()
    model = NCONN(16).fit(x, x)
    model.predict(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150e6  # the hidden layer for all samples would take 256 MB
    assert model.error_.max() < 1e-9


def test_it_needs_no_keras():
    code = "import sys, ifkit.tables; ifkit.NCONN; print('keras' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda: NCONN(0).fit(X, Y), "hidden must be a whole number"),
        (lambda: NCONN(alpha=0).fit(X, Y), "alpha must be a number above 0"),
        (lambda: NCONN(solver="adam").fit(X, Y), "unknown solver"),
        (lambda: NCONN(solver="delta", learning_rate=-1).fit(X, Y), "learning_rate"),
        (lambda: NCONN(learning_rate=0.1).fit(X, Y), "set solver='delta'"),
        (lambda: NCONN().fit(X, Y[1:]), "got 101 and 100"),
        (lambda: NCONN().fit([], []), "one or more"),
        (lambda: NCONN().fit([0, np.nan], [0, 1]), "X must be finite"),
        (lambda: NCONN().fit(X, Y.over((0, 2))), "two ranges of I"),
        (lambda: NCONN().fit(X, Y).predict(X.over((0, 2))), "two ranges of I"),
        (lambda: NCONN().fit(X, Y).predict(np.ones((3, 2))), "expecting 1 features"),
        (lambda: NCONN().fit(X, Y).error(X, np.ones((101, 2))), "y must have shape"),
        (lambda: NCONN().fit(np.eye(2), [0, 1]).enclose(np.eye(2)), "one input"),
        (lambda: NCONN(64).fit(np.ones((3, 40)), [0, 1, 2]), "more than 5000 neurons"),
        (lambda: NCONN(10**9).fit(X, Y), "more than 5000 neurons"),
        (lambda: NCONN().fit(np.ones((1, 1000)), [0]), "at most 200 inputs"),
    ],
)
def test_bad_arguments(action, words):
    with pytest.raises(ValueError, match=words):
        action()


def test_rounding_does_not_ruin_the_fit_of_many_saturated_neurons():
    x = np.linspace(0, 1, 101)
    y = np.sin(3 * np.pi * x) + np.sin(5 * np.pi * x)
    errors = [
        NCONN(hidden, alpha=8, scale=False).fit(x * 1.002, y).error_[0]
        for hidden in range(8, 41)
    ]
    assert (errors < 1.02 * np.minimum.accumulate(errors)).all()
