import numpy as np
import pytest

from ifkit import NCONN, NsN
from ifkit.nconn import train_on_intervals

SETTINGS = {"hidden": 4, "alpha": 2.5, "learning_rate": 0.1, "passes": 2}
X = NsN(np.linspace(-1, 1, 7), 0.05)
Y = NsN(np.sin(2 * X.c), -0.2)


def ordinary_training(x, y):
    return NCONN.as_published(4, 2.5, 0.1, 2, random_state=0).fit(x, y)


@pytest.mark.parametrize("difference", ["interval", "ends"])
def test_on_plain_numbers_it_is_the_ordinary_rule(difference):
    run = train_on_intervals(NsN(X.c), NsN(Y.c), **SETTINGS, difference=difference)
    model = ordinary_training(X.c, Y.c)
    assert np.allclose(run.weights, model.weights_.ends)
    assert np.allclose(run.outputs, model.predict(X.c).ends)
    assert np.allclose(run.error_history, model.error_history_)
    assert np.allclose(run.running_error_history, model.running_error_history_)


@pytest.mark.parametrize(
    ("difference", "subtract"),
    [
        ("interval", lambda a, b: a.interval - b.interval),
        ("ends", lambda a, b: NsN.from_ends(a.lower - b.lower, a.upper - b.upper)),
    ],
)
def test_it_is_the_rule_written_out_in_nsn_operations(difference, subtract):
    w = NsN(np.random.RandomState(0).uniform(-0.1, 0.1, 4))
    for x, y in 2 * list(zip(X, Y, strict=True)):
        q = [NsN(1), 1 / (1 + np.exp(-2.5 * x))]
        for _ in range(2):
            q.append(subtract(2 * q[1] * q[-1].interval, q[-2]))
        q = NsN.stack(q).interval
        w = w + 0.1 * subtract(y, sum(w * q)).interval * q
    run = train_on_intervals(X, Y, **SETTINGS, difference=difference)
    assert np.allclose(run.weights, w.ends)


def test_its_weights_enclose_those_from_any_points_in_the_intervals():
    lower, upper = train_on_intervals(X, Y, **SETTINGS).weights
    for i, j in np.random.default_rng(0).random((20, 2, 7)):
        weights = ordinary_training(X.at(i), Y.at(j)).weights_.c
        assert ((lower <= weights) & (weights <= upper)).all()


def test_one_weight_widens_by_one_plus_the_rate_at_each_step():
    y = NsN(np.ones(7), 0.5)
    run = train_on_intervals(X, y, **SETTINGS | {"hidden": 1})
    assert np.ptp(run.weights) == pytest.approx(0.5 * (1.1**14 - 1))


@pytest.mark.filterwarnings("error")
def test_an_overflow_is_infinite_and_never_nan():
    run = train_on_intervals(X, Y, **SETTINGS | {"learning_rate": 0.9, "passes": 200})
    assert (run.error_history[-1] == np.inf).all()
    assert np.array_equal(run.outputs.T, 7 * [[-np.inf, np.inf]])


def test_refusals():
    with pytest.raises(ValueError, match=r"shape \(samples,\), got \(7,\) and \(3,\)"):
        train_on_intervals(X, Y[:3], **SETTINGS)
    with pytest.raises(TypeError, match="must be NsNs"):
        train_on_intervals(X.c, Y, **SETTINGS)
    with pytest.raises(ValueError, match="difference"):
        train_on_intervals(X, Y, **SETTINGS, difference="moore")
