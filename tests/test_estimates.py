"""The IF estimates and their integration, and the scores of a screening test."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from ifkit import FORMULAS, IFP, estimates, screening
from tests.support import PAPER, degrees, is_valid

epochs = st.lists(st.tuples(degrees, st.floats(0, 1e30)), max_size=30)


@given(epochs, st.sampled_from(["scale", "clip"]))
def test_the_path_follows_the_recurrence_and_stays_valid(history, limit):
    mu = nu = largest = 0
    expected = [(0, 0)]
    for k, (accuracy, loss) in enumerate(history):
        largest = max(largest, loss)
        share = loss / largest if largest else 0
        n = share * (1 - accuracy) if limit == "scale" else min(share, 1 - accuracy)
        mu, nu = (k * mu + accuracy) / (k + 1), (k * nu + n) / (k + 1)
        expected.append((mu, nu))
    path = estimates.path([a for a, _ in history], [b for _, b in history], limit)
    assert path.to_array() == pytest.approx(np.array(expected))
    assert is_valid(path)


def test_integration_is_a_weighted_mean_of_the_modules_that_exist():
    outputs = np.random.default_rng(0).dirichlet([1, 1, 1], (3, 5))
    trained = IFP([0.9, 0.5, 0.2], [0.1, 0.1, 0.8])
    for k in ([1, 1, 1], [0, 1, 1], [0, 0, 1]):
        expected = np.average(outputs, 0, np.multiply(k, [0.9, 0.7, 0.2]))
        assert estimates.integrate(outputs, trained, k) == pytest.approx(expected)
    assert estimates.integrate(outputs) == pytest.approx(outputs.mean(axis=0))


def test_the_or_rule_is_positive_if_any_module_is():
    outputs = np.random.default_rng(0).dirichlet([2, 1], (3, 200))
    answers = estimates.or_rule(outputs).argmax(axis=1)
    assert np.array_equal(answers, outputs.argmax(axis=2).any(axis=0))


@pytest.mark.parametrize("formula", FORMULAS)
@given(degrees, degrees)
def test_an_image_s_pair(formula, p, q):
    expected = PAPER[formula](p * p, (1 - p) ** 2, q * q, (1 - q) ** 2)
    assert estimates.image_pairs([p, q], formula).to_array() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: estimates.path([85.0], [0.1]), "accuracy must be between 0 and 1"),
        (lambda: estimates.path([0.5], [np.nan]), "loss must be finite"),
        (lambda: estimates.path([0.5], [1, 1]), "one number an epoch"),
        (lambda: estimates.measurement(0.5, 2, 1), "above largest_loss"),
        (lambda: estimates.integrate([0.1, 0.2], None, [0, 0]), "no module is left"),
        (lambda: estimates.integrate([0.1], IFP([0], [1])), "no module is left"),
        (lambda: estimates.integrate([0.1, 0.2], None, [1, 0.5]), "0 or 1"),
        (lambda: estimates.integrate([0.1, 0.2], None, [1]), r"shape \(2,\)"),
        (lambda: screening.scores([0, 1], [[0.9, 0.9], [0.1, 0.1]]), "sum to 1"),
        (lambda: screening.scores([0.2, 0.9], [0, 1]), "must hold class labels"),
        (lambda: screening.threshold_for([0, 0], [0.1, 0.2]), "holds none"),
        (lambda: screening.scores([0, 1], [0, 1], patients=["a"]), "each of the 2"),
        (lambda: screening.share_interval([0, 1], ["a", None]), "gap at index 1"),
        (lambda: screening.bootstrap_interval(len, ["a", "a"]), "two patients"),
        (lambda: screening.wilson(5, 4), "right must be between 0 and 4"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("classes", [2, 3])
def test_scores_agree_with_scikit_learn(classes):
    rng = np.random.default_rng(0)
    shares = rng.dirichlet(np.ones(classes), 40)[rng.integers(0, 40, 500)]  # with ties
    truth = np.array([rng.choice(classes, p=row) for row in shares])
    answers = shares.argmax(axis=1)
    ranked = shares[:, 1] if classes == 2 else shares
    expected = {
        "accuracy": metrics.accuracy_score(truth, answers),
        "sensitivity": metrics.recall_score(truth > 0, answers > 0),
        "specificity": metrics.recall_score(truth == 0, answers == 0),
        "auc": metrics.roc_auc_score(truth, ranked, multi_class="ovr"),
        "loss": metrics.log_loss(truth, shares),
    }
    found = screening.scores(truth, shares)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_calibration_and_the_interval_by_hand():
    found = screening.scores([1, 1, 1, 0, 0, 0], [0.95] * 4 + [0.35] * 2)
    assert found["calibration"] == pytest.approx((4 * 0.2 + 2 * 0.35) / 6)
    for end in ("low", "high"):  # Wilson's ends are where the z-test just fails
        p = found[f"accuracy_{end}"]
        assert abs(5 / 6 - p) / np.sqrt(p * (1 - p) / 6) == pytest.approx(1.96, 1e-4)
    assert np.isnan(screening.scores([1], [0.9])["specificity"])


@given(st.lists(degrees, min_size=1, max_size=40), st.floats(0.01, 1))
def test_a_threshold_is_the_highest_that_keeps_its_sensitivity(chances, wanted):
    threshold = screening.threshold_for([1] * len(chances), chances, wanted)
    assert screening.decide(chances, threshold).mean() >= wanted - 1e-9
    assert np.mean(np.array(chances) > threshold) < wanted


def test_tied_cases_share_their_errors():
    for wrong in ([0, 1, 0, 1], [0, 0, 1, 1]):
        found = screening.risk_coverage([0, 5, 5, 9], wrong)
        assert found == pytest.approx([0, 1 / 4, 1 / 3, 1 / 2])


def test_auc_and_loss_by_hand():
    found = screening.scores([0, 0, 1, 1], [0.2, 0.5, 0.5, 0.0])
    assert found["auc"] == 1.5 / 4  # of four couples, one is in order and one is tied
    assert found["loss"] == pytest.approx(-np.log([0.8, 0.5, 0.5, 1e-7]).mean())
    assert np.isnan(screening.scores([0, 1], [[0.5, 0.3, 0.2]] * 2)["auc"])


@pytest.mark.parametrize("right", [0, 1, 17, 20])
def test_a_patient_s_copies_count_once(right):
    expected = stats.binomtest(right, 20).proportion_ci(method="wilson")
    hits, patients = np.arange(20) < right, np.arange(20)
    assert screening.wilson(right, 20) == pytest.approx(expected)
    assert screening.share_interval(hits) == pytest.approx(expected)
    found = screening.scores([1] * 80, hits.repeat(4), patients=patients.repeat(4))
    assert (found["accuracy_low"], found["accuracy_high"]) == pytest.approx(expected)


@pytest.mark.parametrize("likeness", [0.01, 1, 100])
def test_the_interval_by_patient_covers_the_truth(likeness):
    rng, covered = np.random.default_rng(0), []
    for _ in range(600):
        patients = np.arange(50).repeat(rng.integers(1, 8, 50))
        own_accuracy = rng.beta(0.85 / likeness, 0.15 / likeness, 50)
        right = rng.random(len(patients)) < own_accuracy[patients]
        low, high = screening.share_interval(right, patients)
        covered.append(low <= 0.85 <= high)
    assert 0.92 < np.mean(covered) < 0.98


def test_the_bootstrap_draws_whole_patients():
    rng = np.random.default_rng(0)
    own, patients = rng.normal(size=200), rng.permutation(np.arange(200).repeat(4))
    found = screening.bootstrap_interval(
        lambda rows: own[patients[rows]].mean(), patients
    )
    expected = stats.ttest_1samp(own, 0).confidence_interval()
    assert found == pytest.approx(expected, abs=0.015)  # by image: half as wide
