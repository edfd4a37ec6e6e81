import numpy as np
import pytest
from scipy import optimize
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

from ifkit import IFCM, Sugeno, Yager

RNG = np.random.default_rng(0)
GREY = np.clip(RNG.normal([[40], [120], [200]], 12, (3, 200)), 0, 255).round()
GREY = GREY.reshape(-1, 1)


@pytest.mark.parametrize("lam", [0, 2])
@pytest.mark.parametrize("m", [1.5, 2, 3])
def test_the_centres_minimise_the_objective(lam, m):
    mu = (GREY - GREY.min()) / np.ptp(GREY)
    nu = (1 - mu) / (1 + lam * mu)
    points = np.hstack([mu, nu, 1 - mu - nu])

    def objective(centres):  # with the best memberships put in
        squared = ((points[:, None] - centres.reshape(3, 3)) ** 2).sum(axis=-1)
        return ((squared ** (1 / (1 - m))).sum(axis=1) ** (1 - m)).sum()

    start = points.reshape(3, -1, 3).mean(axis=1).ravel()
    best = optimize.minimize(objective, start).x.reshape(3, 3)
    model = IFCM(3, m, Sugeno(lam)).fit(GREY)
    np.testing.assert_allclose(
        model.center_pairs_.to_array()[:, 0], best[:, :2], atol=1e-4
    )
    in_grey = GREY.min() + best[:, 0] * np.ptp(GREY)
    np.testing.assert_allclose(model.cluster_centers_[:, 0], in_grey, atol=0.03)


@pytest.mark.parametrize("kind", ["uint8", "int16", "uint16", "int64", "float32"])
def test_the_type_of_an_image_changes_nothing(kind):
    shift = -100 if kind == "int16" else 0
    model, plain = IFCM(3).fit((GREY + shift).astype(kind)), IFCM(3).fit(GREY)
    np.testing.assert_allclose(model.cluster_centers_, plain.cluster_centers_ + shift)
    assert np.array_equal(model.labels_, plain.labels_)


def test_distinct_values_stand_for_all_the_pixels():
    one, two = (IFCM(3, negation=Yager(0.7)).fit(GREY.repeat(n, 1)) for n in (1, 2))
    np.testing.assert_allclose(one.cluster_centers_, two.cluster_centers_[:, :1], 1e-4)


def test_a_mostly_empty_image_still_gets_distinct_centres():
    centres = IFCM(4).fit(np.vstack([GREY, np.zeros((9000, 1))])).cluster_centers_
    np.testing.assert_allclose(centres[:, 0], [0, 40, 120, 200], atol=5)


@pytest.mark.parametrize("values", [[0, 0, 1, 1], [5, 5, 5]])
@pytest.mark.parametrize("m", [1.001, 2, 50])
def test_fewer_values_than_clusters(values, m):
    x = np.reshape(values, (-1, 1))
    model = IFCM(3, m).fit(x)
    np.testing.assert_allclose(model.predict_proba(x).sum(axis=1), 1)
    np.testing.assert_allclose(model.cluster_centers_[model.predict(x)], x, atol=1e-6)


def test_refusals():
    for m in (1, 0.5):
        with pytest.raises(ValueError, match="m must be above 1"):
            IFCM(2, m).fit(GREY)
    with pytest.raises(ValueError, match="NaN"):
        IFCM(2).fit([[0], [1], [np.nan]])
    with pytest.raises(ValueError, match="n_samples=2 is below n_clusters=3"):
        IFCM(3).fit([[0], [1]])
    with pytest.warns(ConvergenceWarning):
        IFCM(3, max_iter=1).fit(GREY)


@parametrize_with_checks([IFCM(3)])
def test_it_behaves_as_scikit_learn_expects(estimator, check):
    check(estimator)


@pytest.mark.parametrize("outlier", [1.0, 30.0])
@pytest.mark.parametrize("dtype", [np.uint16, float])
def test_the_histogram_s_start_ends_at_the_fixed_point_of_all_pixels(dtype, outlier):
    rng = np.random.default_rng(0)
    x = rng.normal(rng.choice([0.2, 0.5, 0.8], 60_000), 0.04).clip(0, 1)
    x[0] = outlier
    x = (x / outlier * 65535).astype(dtype)[:, None]
    model = IFCM(3, negation=Sugeno(0)).fit(x)
    closeness = 1 / ((x - model.cluster_centers_.T) ** 2 + 1e-20)
    weights = (closeness / closeness.sum(axis=1, keepdims=True)) ** 2
    expected = (weights * x).sum(axis=0) / weights.sum(axis=0)
    np.testing.assert_allclose(model.cluster_centers_[:, 0], expected, atol=0.1)
    assert np.array_equal(model.labels_, closeness.argmax(axis=1))
