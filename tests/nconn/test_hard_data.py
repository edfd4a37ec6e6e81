"""The default network on odd rows, and away from its samples."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score

from ifkit import NCONN, NsN

X = np.linspace(0, 10, 100)


def spring(n, seed):
    rng = np.random.default_rng(seed)
    load = rng.uniform(5, 95, n)
    return load, 20 + 30 * np.tanh(load / 45) + rng.normal(0, 0.2, n)


@pytest.mark.parametrize("hidden", [None, 8, 16])
def test_far_from_the_samples_it_stays_near_the_targets(hidden):
    model = NCONN(hidden).fit(X, np.sin(X))
    assert np.abs(model.predict([-10, 12, 20]).c).max() < 1
    assert np.abs(model.predict([-1e300, 1e9]).c).max() <= 2


def test_beyond_the_samples_a_line_goes_on_for_half_its_range():
    model = NCONN().fit(X, 3 * X)
    assert model.predict([-2, 14, 1000]).c == pytest.approx([-6, 42, 45])
    box = model.enclose(NsN.from_bounds(9, 12))
    assert [box.lower, box.upper] == pytest.approx([27, 36], abs=0.02)


def test_the_bare_polynomial_is_still_to_be_had():
    bare = NCONN(guard=False).fit(X, np.sin(X))
    assert bare.predict(20).c == pytest.approx(bare.basis_([20]) @ bare.weights_.c)
    assert bare.predict(20).c < -10


def test_an_unseen_mix_of_correlated_inputs_stays_bounded():
    twin = X + np.random.default_rng(0).normal(0, 0.05, 100)
    model = NCONN(12).fit(np.c_[X, twin], np.sin(X))
    assert np.abs(model.predict([[0, 10], [10, 0], [3, 7]]).c).max() <= 2


@pytest.mark.parametrize("n", [20, 60, 500])
@pytest.mark.parametrize(
    ("column", "factor"), [(0, 10), (0, 1e6), (0, -100), (1, 10), (1, 0.1), (1, -250)]
)
def test_one_slipped_decimal_mark_spoils_nothing(n, column, factor):
    for seed in range(5):
        clean = np.array(spring(n, seed))
        spoiled = clean.copy()
        spoiled[column, 3] *= factor
        found = NCONN().fit(*spoiled).predict(clean[0]).c
        assert np.delete(np.abs(found - clean[1]), 3).mean() < 0.7


def test_outliers_are_listed_even_among_many_rows():
    x, y = spring(30_000, 0)
    assert not len(NCONN().fit(x, y).outliers_)
    y[17] = -9999e3
    assert 17 in NCONN().fit(x, y).outliers_


@pytest.mark.parametrize("categories", [1, 8])
def test_a_category_of_one_row_keeps_its_effect_and_the_others_their_curve(categories):
    x, y = spring(200, 0)
    dummies = np.eye(200)[:, :categories]
    x, y = np.c_[x, dummies], y + 5 * dummies.sum(axis=1)
    model = NCONN().fit(x, y)
    assert np.abs(model.predict(x).c - y).max() < 1
    assert not len(model.outliers_)


def test_nor_does_it_make_a_constant_of_ten_rows():
    x = np.c_[X[::10], np.eye(10)[4]]
    assert NCONN().fit(x, 3 * x[:, 0]).score(x, 3 * x[:, 0]) > 0.99


@pytest.mark.parametrize("n", [15, 40, 400])
def test_ordinary_and_heavy_tailed_rows_are_all_kept(n):
    for seed in range(10):
        x, y = spring(n, seed)
        assert not len(NCONN().fit(x, y).outliers_)
        noise = np.random.default_rng(seed).standard_t(3, n)
        assert not len(NCONN().fit(x, y + noise).outliers_)


def test_a_falling_interval_is_not_turned_inside_out():
    rng = np.random.default_rng(0)
    bounds = rng.uniform(20, 80, 300) + rng.uniform(0, 10, 300) * np.c_[[-1, 1]]
    x = NsN.from_bounds(*bounds)
    model = NCONN().fit(x, NsN.stack([100 - x, 2 * x], axis=1))
    found = model.predict(NsN.from_bounds([40, 50], [60, 50]))
    np.testing.assert_allclose(found.lower, [[40, 80], [50, 100]], atol=1e-3)
    np.testing.assert_allclose(found.upper, [[60, 120], [50, 100]], atol=1e-3)
    assert model.score(x, NsN.stack([100 - x, 2 * x], axis=1)) == pytest.approx(1)


def test_score_takes_weights():
    model, weights = NCONN(3).fit(X, np.sin(X)), np.arange(100)
    expected = r2_score(np.sin(X), model.predict(X).c, sample_weight=weights)
    assert model.score(X, np.sin(X), weights) == pytest.approx(expected)


def test_callbacks_see_each_pass_and_an_interrupted_fit_changes_nothing():
    model, seen = NCONN.as_published(4, 1, 0.1, 3, random_state=0), []
    before = model.fit(X, X, [lambda *news: seen.append(news)]).predict(X)
    assert [number for number, _ in seen] == [1, 2, 3]
    assert np.array_equal([error for _, error in seen], model.error_history_)

    def interrupt(number, error):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        model.fit(pd.DataFrame({"a": X, "b": X}), -X, [interrupt])
    assert (model.predict(X) == before).all()


def test_an_unseeded_delta_rule_leaves_the_global_generator_alone():
    before, x = pickle.dumps(np.random.get_state()), np.linspace(0, 1, 9)  # noqa: NPY002
    NCONN(2, solver="delta", max_iter=1).fit(x, x)
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002
