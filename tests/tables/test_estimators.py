"""The estimators for a reader's table."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from ifkit import NCONN, NsN, Yager, datasets, io
from ifkit.tables import Fuzzifier, IFDNNRegressor, NCONNRegressor
from tests.support import FIXTURES

INPUTS = ["age", "fragments", "therapy hours"]


@pytest.fixture(scope="module")
def patients():
    columns = [*INPUTS, "motion", "success", "failure"]
    return io.read_table(datasets.example("recovery.csv"), columns)


@pytest.fixture(scope="module")
def gauge():
    return np.hsplit(io.read_table(datasets.example("gauge.csv")).to_numpy(), 2)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@parametrize_with_checks([Fuzzifier()])
def test_scikit_learn_s_own_checks(estimator, check):
    check(estimator)


def test_ranges_come_from_training_and_a_gap_is_full_hesitation():
    fuzzifier = Fuzzifier(Yager(0.5)).fit(pd.DataFrame({"a": [0, np.nan, 8], "b": 5}))
    rows = pd.DataFrame({"a": [2, np.nan, 80], "b": [5, 5, 9]})
    found = fuzzifier.set_output(transform="pandas").transform(rows)
    assert found.to_dict("list") == {
        "a_mu": [0.25, 0, 1],
        "a_nu": [0.25, 0, 0],
        "b_mu": [0, 0, 0],
        "b_nu": [1, 1, 1],
    }
    back = fuzzifier.inverse_transform(found)
    np.testing.assert_allclose(back, [[2, 5], [np.nan, 5], [8, 5]])
    with pytest.raises(ValueError, match="column 'a' does not hold numbers"):
        fuzzifier.transform(rows.assign(a="tall"))
    with pytest.raises(ValueError, match="column 'a' has no value"):
        fuzzifier.fit(rows.assign(a=np.nan))


def test_the_if_network_cross_validates_in_the_table_s_units(patients):
    x, y = patients[INPUTS], patients.motion
    options = {"cv": 2, "scoring": "neg_mean_absolute_error"}
    ours = -cross_val_score(make_pipeline(IFDNNRegressor(steps=800)), x, y, **options)
    line = -cross_val_score(make_pipeline(Fuzzifier(), Ridge()), x, y, **options)
    assert 3 < ours.mean() < 1.2 * line.mean() < (y - y.mean()).abs().mean() / 2


def test_a_network_of_pairs_saves_with_its_ranges_and_names(patients, tmp_path):
    x, y = patients[INPUTS], patients[["success", "failure"]]
    model = IFDNNRegressor(target="pairs", negation=Yager(0.7), steps=40).fit(x, y)
    model.save(tmp_path / "new" / "model.keras")
    again = IFDNNRegressor.load(tmp_path / "new" / "model.keras")
    assert np.array_equal(again.predict(x), model.predict(x))
    assert again.predict(x).sum(axis=1).max() <= 1
    with pytest.raises(ValueError, match="same order"):
        again.predict(x[INPUTS[::-1]])
    with pytest.raises(ValueError, match="invalid pair"):
        model.fit(x, y + 0.6)
    with pytest.raises(ValueError, match=r"y must be finite, got nan at index \d+"):
        IFDNNRegressor().fit(x, x["therapy hours"])
    with pytest.raises(ValueError, match=r"IFDNNRegressor\.save did not write it"):
        IFDNNRegressor.load(FIXTURES / "ifdnn-format-1.keras")


def test_the_table_form_is_the_nconn(gauge, tmp_path):
    x, y = gauge
    expected = NCONN().fit(NsN.from_ends(*x.T), NsN.from_ends(*y.T))
    expected = expected.predict(NsN.from_ends(*x.T))
    NCONNRegressor().fit(x, y).save(tmp_path / "model.json")
    found = NCONNRegressor.load(tmp_path / "model.json").predict(x)
    np.testing.assert_allclose(found.T, [expected.lower, expected.upper])
    with pytest.raises(ValueError, match="row 0 of x has the interval"):
        NCONNRegressor().fit(x[:, ::-1], y)
    with pytest.raises(ValueError, match="two columns for each number"):
        NCONNRegressor().fit(x, y[:, 0])


def test_both_forms_of_the_nconn_take_named_scorers(gauge):
    x, y = gauge
    grid = {"hidden": [1, 5]}
    for model, *data in [(NCONNRegressor(), x, y), (NCONN(), x[:, :1], y[:, 0])]:
        search = GridSearchCV(model, grid, scoring="neg_mean_absolute_error")
        assert search.fit(*data).best_params_ == {"hidden": 5}
        assert np.abs(cross_val_predict(model, *data) - data[1]).mean() < 0.3


def test_models_in_format_1_still_open():
    rows = pd.DataFrame([[60, 3, np.nan], [45, 2, 30]], columns=INPUTS)
    network = IFDNNRegressor.load(FIXTURES / "table-format-1.keras")
    nconn = NCONNRegressor.load(FIXTURES / "intervals-format-1.json")
    found = [*network.predict(rows), *nconn.predict([[48, 52]])[0]]
    assert found == pytest.approx(
        np.loadtxt(FIXTURES / "tables-format-1.txt"), rel=1e-4
    )
