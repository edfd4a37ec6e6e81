import pytest

from ifkit.studies.variations import select, vary

RUNS = [
    {"dataset": "oasis", "code": "plain", "seed": 0},
    {"dataset": "oasis", "code": "sugeno", "lam": 0.5, "modules": "2 4", "seed": 0},
    {"dataset": "ibsr", "code": "sugeno", "lam": 2, "bands": False, "seed": 1},
]


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("lam", "5", 5.0),
        ("lam", 5, 5.0),
        ("lam", "1e-3", 0.001),
        ("seed", "7", 7),
        ("modules", "4", "4"),
        ("bands", "TRUE", True),
    ],
)
def test_a_value_takes_its_setting_s_type(name, given, expected):
    varied = vary(RUNS, {name: given})
    assert {repr(run[name]) for run in varied if name in run} == {repr(expected)}
    assert [list(run) for run in varied] == [list(run) for run in RUNS]


def test_lists_of_values_make_a_grid():
    varied = vary(select(RUNS, {"lam": "2"}), {"lam": [5, 8], "seed": range(2)})
    pairs = [(run["lam"], run["seed"]) for run in varied]
    assert pairs == [(5, 0), (5, 1), (8, 0), (8, 1)]


@pytest.mark.parametrize(
    ("function", "settings", "message"),
    [
        (vary, {"lambda": 5}, "unknown setting 'lambda': choose from .*'lam'"),
        (vary, {"lam": "0,5"}, "lam takes a number"),
        (vary, {"lam": "nan"}, "lam takes a number"),
        (vary, {"lam": []}, "at least one value"),
        (vary, {"seed": "1.5"}, "seed takes a whole number"),
        (vary, {"code": "=1+1"}, "for a formula"),
        (vary, {"bands": "no"}, "choose from 'true', 'false'"),
        (vary, {"dataset": "emg"}, "choose from oasis, ibsr"),
        (select, {"seed": 9}, "no run has seed=9: choose from 0, 1"),
        (select, {"seed": 1, "code": "plain"}, "no run has code=plain"),
    ],
)
def test_refusals(function, settings, message):
    with pytest.raises(ValueError, match=message):
        function(RUNS, settings)
