"""scikit-learn's own checks of an estimator."""

import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from ifkit import NCONN
from ifkit.tables import Fuzzifier, IFDNNRegressor, NCONNRegressor
from tests.layers.eager import train_eagerly

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")

ONE_INPUT = "X of shape (samples,) is one input, as in the paper"
NEUTROSOPHIC = "predictions are an NsN, which has no dtype or ravel"
FLOAT32 = "in 32 bits, the last digit may depend on the batch and the processor"
EXPECTED_FAILURES = {
    NCONN: {
        "check_fit1d": ONE_INPUT,
        "check_fit2d_predict1d": ONE_INPUT,
        "check_regressor_multioutput": NEUTROSOPHIC,
        "check_supervised_y_2d": NEUTROSOPHIC,
    },
    IFDNNRegressor: {
        "check_methods_subset_invariance": FLOAT32,
        "check_methods_sample_order_invariance": FLOAT32,
    },
}


def checks_of(*estimators, strict=True):
    def failures(estimator):
        return EXPECTED_FAILURES.get(type(estimator), {})

    return parametrize_with_checks(
        estimators, expected_failed_checks=failures, xfail_strict=strict
    )


# The checks' random columns are no intervals, so all are declared exact.
@checks_of(
    Fuzzifier(),
    NCONN(),
    NCONNRegressor(exact="all", exact_outputs="all"),
    NCONNRegressor(exact="all", exact_outputs="all", ends="own"),
)
def test_the_estimators_without_keras(estimator, check):
    check(estimator)


@pytest.mark.slow
@checks_of(IFDNNRegressor(hidden=(), steps=1), strict=False)
def test_the_if_network(estimator, check, monkeypatch):
    if check.func.__name__ == "check_regressors_train":  # it asks for a good fit
        estimator = IFDNNRegressor(steps=400)
    else:
        train_eagerly(monkeypatch)
    check(estimator)
