"""A reader's own choice among a study's runs, and own values for their settings."""

import json
import math
import shlex
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from ifkit._base.validation import choose

type Settings = Mapping[str, Any]


def select(runs: Sequence[Settings], only: Settings) -> Sequence[Settings]:
    """Keep the runs that have the given value, or one of a list, for each setting.

    >>> select([{"seed": 0}, {"seed": 1}, {"seed": 2}], {"seed": [0, 2]})
    [{'seed': 0}, {'seed': 2}]
    """
    for name, given in only.items():
        present, values = _values_of(name, runs), _typed(name, given, runs)
        _require_among(name, values, present)
        runs = [run for run in runs if name in run and run[name] in values]
    return runs


def vary(runs: Sequence[Settings], changes: Settings) -> list[Settings]:
    """Give settings a new value, or each of a list, in the runs that have them.

    Runs that become the same are done once.

    >>> vary([{"rate": 0.5}, {"rate": 2.0}], {"rate": 5})
    [{'rate': 5.0}]
    """
    values = {name: _typed(name, given, runs) for name, given in changes.items()}
    if "dataset" in values:  # a study can load only the sets that it was written for
        _require_among("dataset", values["dataset"], _values_of("dataset", runs))
    grid = [dict(zip(values, one, strict=True)) for one in product(*values.values())]
    varied = (
        {name: new.get(name, old) for name, old in run.items()}
        for run, new in product(runs, grid)
    )
    return list({json.dumps(run, sort_keys=True): run for run in varied}.values())


def describe(settings: Settings) -> str:
    """Write a run's settings as the command takes them."""
    return shlex.join(f"{name}={value}" for name, value in settings.items())


def _values_of(name: str, runs: Sequence[Settings]) -> list[Any]:
    choose("setting", name, {known: None for run in runs for known in run})
    return [run[name] for run in runs if name in run]


def _require_among(name: str, values: list[Any], present: list[Any]) -> None:
    for value in values:
        if value not in present:
            known = ", ".join(dict.fromkeys(map(str, present)))
            raise ValueError(f"no run has {name}={value}: choose from {known}")


def _typed(name: str, given: Any, runs: Sequence[Settings]) -> list[Any]:
    """Read values, which may be text, as the type that the study's own have."""
    usual = _values_of(name, runs)
    values = given if isinstance(given, list | range) else [given]
    if not values:
        raise ValueError(f"{name} needs at least one value")
    return [_like(usual, name, value) for value in values]


def _like(usual: list[Any], name: str, value: Any) -> Any:
    text = str(value)
    if any(isinstance(one, str) for one in usual):
        if text.lstrip().startswith(tuple("=+-@")):
            raise ValueError(f"a spreadsheet would take {name} {text!r} for a formula")
        return text
    if isinstance(usual[0], bool):
        return choose(f"value of {name}", text.lower(), {"true": True, "false": False})
    whole = all(isinstance(one, int) for one in usual)
    try:
        number = int(text) if whole else float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        kind = "a whole number" if whole else "a number"
        raise ValueError(f"{name} takes {kind}, such as {usual[0]}: got {text!r}")
    return number
