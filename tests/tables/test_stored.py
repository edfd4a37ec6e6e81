"""What version 0.1 saved or pickled still opens, and gives the same answers."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest

from ifkit import IFP, MinMax, NsN, Sugeno
from ifkit.tables import IFDNNRegressor, NCONNRegressor
from tests.support import FIXTURES

# The last row lies beyond the training rows.
ROWS = pd.DataFrame({"low": [2, 9, 14.0], "high": [2.5, 9.25, 15]})
ANSWERS = json.loads((FIXTURES / "estimators-format-1.json").read_text())


@pytest.fixture(scope="module")
def pickled():
    return pickle.loads((FIXTURES / "estimators-format-1.pickle").read_bytes())


def test_models_in_format_1_still_open():
    columns = ["age", "fragments", "therapy hours"]
    rows = pd.DataFrame([[60, 3, np.nan], [45, 2, 30]], columns=columns)
    network = IFDNNRegressor.load(FIXTURES / "table-format-1.keras")
    nconn = NCONNRegressor.load(FIXTURES / "intervals-format-1.json")
    found = [*network.predict(rows), *nconn.predict([[48, 52]])[0]]
    expected = np.loadtxt(FIXTURES / "tables-format-1.txt")
    assert found == pytest.approx(expected, rel=1e-4)
    assert network.feature_names_in_.tolist() == columns


@pytest.mark.parametrize("name", ANSWERS)
def test_pickled_estimators_answer_as_they_did(pickled, name):
    model = pickled[name]
    found = model.transform(ROWS) if name == "Fuzzifier" else model.predict(ROWS)
    np.testing.assert_allclose(np.asarray(found), ANSWERS[name], rtol=1e-4)
    assert model.feature_names_in_.tolist() == ["low", "high"]
    assert model.get_params().keys() == type(model)().get_params().keys()


def test_pickled_values_are_equal(pickled):
    pairs, number, membership, negation, layer = pickled["values"]
    assert (pairs == IFP([0.5, 0.25], [0.25, 0.5])).all()
    assert (number, membership, negation) == (NsN(5, 3), MinMax(0, 10), Sugeno(2))
    assert layer.bias_pairs == IFP(0, 1)


def test_an_upgraded_model_saves_again(pickled, tmp_path):
    pickled["NCONNRegressor cu"].save(tmp_path / "again.json")
    found = NCONNRegressor.load(tmp_path / "again.json").predict(ROWS)
    np.testing.assert_allclose(found, ANSWERS["NCONNRegressor cu"])
