import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import optimize
from scipy.spatial.distance import pdist
from sklearn.cluster import kmeans_plusplus
from sklearn.datasets import make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from ifkit import IFCM, Sugeno, Yager
from ifkit.fuzzy import cmeans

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


@pytest.mark.parametrize("seed", range(4))
def test_the_start_is_scikit_learn_s_k_means_plus_plus(seed):
    rng = np.random.default_rng(seed)
    points, repeats = rng.random((300, 3)), rng.integers(1, 50, 300).astype(float)
    expected, _ = kmeans_plusplus(points, 5, sample_weight=repeats, random_state=seed)
    found = cmeans._kmeans_plus_plus(points, repeats, 5, np.random.RandomState(seed))
    assert np.array_equal(found, expected)


def test_with_many_features_the_centres_stay_apart_or_the_fit_is_refused():
    x, groups = make_blobs(300, 50, centers=5, cluster_std=8, random_state=0)
    model = IFCM(5).fit(x)
    assert model.m_ < 2 == IFCM(3).fit(GREY).m_
    assert pdist(model.cluster_centers_).min() > 1
    assert adjusted_rand_score(groups, model.labels_) > 0.95
    with pytest.raises(ValueError, match=r"fall together.*try m=1\.5"):
        IFCM(5, m=2).fit(x)


def test_a_refused_fit_or_a_new_setting_leaves_the_answers_as_they_were():
    model = IFCM(3).fit(GREY)
    before = model.predict_proba(GREY)
    masked = np.ma.masked_equal([[36, 1], [38, 2], [40, 3], [-9999, 4]], -9999)
    for bad, words in ([[0, 1]], "below n_clusters"), (masked, "masked value"):
        with pytest.raises(ValueError, match=words):
            model.fit(bad)
    with pytest.raises(ValueError, match="tol"):
        model.set_params(tol=-1, m=3, negation=Yager(0.5)).fit(GREY * 2)
    assert np.array_equal(model.predict_proba(GREY), before)


def test_a_fit_leaves_the_global_generator_alone():
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    IFCM(3, random_state=None).fit(GREY)
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


def test_callbacks_see_each_step():
    seen = []
    model = IFCM(3).fit(GREY, callbacks=[lambda *step: seen.append(step)])
    assert [number for number, _ in seen] == list(range(1, model.n_iter_ + 1))
    assert np.array_equal(np.sort(seen[-1][1], axis=0), model.cluster_centers_)


def test_a_pickle_keeps_the_answers_and_the_column_names():
    table = pd.DataFrame({"grey": GREY[:, 0], "place": np.arange(len(GREY))})
    model = IFCM(3).fit(X=table)
    loaded = pickle.loads(pickle.dumps(model))
    assert np.array_equal(loaded.predict_proba(X=table), model.predict_proba(table))
    with pytest.raises(ValueError, match="feature names"):
        loaded.predict(table[["place", "grey"]])


BARE = """
import pickle, sys
for name in "sklearn", "scipy", "pandas", "tqdm":
    sys.modules[name] = None
from ifkit import IFCM
x, fitted = pickle.load(sys.stdin.buffer)
model, refused = IFCM(3), 0
assert (model.fit_predict(x) == fitted.labels_).all()
assert (model.predict_proba(x) == fitted.predict_proba(x)).all()
for call, bad in [
    (IFCM().predict, x), (model.predict, [[1, 2]]), (model.fit, [1, 2, 3]),
    (model.fit, x * float("nan")),
]:
    try:
        call(bad)
    except ValueError:
        refused += 1
assert refused == 4
"""


def test_numpy_alone_gives_the_same_answers():
    given = pickle.dumps((GREY, IFCM(3).fit(GREY)))
    subprocess.run([sys.executable, "-c", BARE], input=given, check=True)
