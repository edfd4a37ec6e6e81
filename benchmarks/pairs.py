"""Operations on pairs, in one library: `python -m benchmarks.pairs LIBRARY`."""

import json
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from benchmarks.timing import seconds

SIZES = (1000, 8000, 50_000, 100_000, 230_000, 1_000_000, 10_000_000)
MERGED = 20  # pairs to a row of IFWA
WEIGHTS = np.arange(1, MERGED + 1) / sum(range(MERGED + 1))
# A case: the timed call, and how to get the numbers out of its result.
Cases = dict[str, tuple[Callable[[], Any], Callable[[Any], Any] | None]]


def draw(size: int, seed: int) -> np.ndarray:
    """Rows of μ and ν, inside the triangle."""
    mu, share = np.random.default_rng(seed).uniform(0.01, 0.99, (2, size))
    return np.stack([mu, share * (1 - mu)])


def ifkit_cases(x: Any, y: Any) -> Cases:
    import ifkit

    def numbers(pairs: Any) -> Any:
        return pairs.mu, pairs.nu

    (mu, nu), a, b = x, ifkit.IFP(*x), ifkit.IFP(*y)
    cases = _operators(a, b, numbers) | {"build": (lambda: ifkit.IFP(mu, nu), numbers)}
    if not a.ndim:
        return cases
    rows = a.reshape(-1, MERGED)
    return cases | {
        "IFWA": (lambda: ifkit.ifwa(rows, WEIGHTS), numbers),
        "distance": (lambda: ifkit.distance(a, b), np.asarray),
    }


def axisfuzzy_cases(x: Any, y: Any) -> Cases:
    import axisfuzzy

    def numbers(pairs: Any) -> Any:
        return pairs.md, pairs.nmd

    make = axisfuzzy.fuzzyarray if np.ndim(x) > 1 else axisfuzzy.fuzzynum
    a, b = (make(pairs, mtype="qrofn", q=1) for pairs in (x, y))
    cases = _operators(a, b, numbers)
    cases["build"] = lambda: make(x, mtype="qrofn", q=1), numbers
    if np.ndim(x) > 1:
        rows = a.reshape(-1, MERGED)
        cases["IFWA"] = lambda: (rows * WEIGHTS).sum(axis=1), numbers
    return cases


def pyifdm_cases(x: Any, y: Any) -> Cases:
    from pyifdm.IFS.ifs import IFS
    from pyifdm.methods.ifs.distance import euclidean_distance

    if np.ndim(x) > 1:
        return {"distance": (lambda: euclidean_distance(x, y), np.asarray)}
    return _operators(IFS(*x), IFS(*y), lambda p: (p.membership, p.non_membership))


def _choose_t_norm(work: str) -> None:
    """axisfuzzy's & is a product, until it is told to take the minimum."""
    from axisfuzzy.core.operation import get_registry_operation

    get_registry_operation().set_t_norm("minimum" if work == "meet" else "algebraic")


def floor_cases(x: Any, y: Any) -> Cases:
    """What the memory allows: read the inputs once, and write a new result."""
    if np.ndim(x) == 1:
        return {}
    both = (lambda: x + y), None
    cases = dict.fromkeys(("sum", "product", "meet"), both)
    return cases | {"build": (x.copy, None), "IFWA": (x.max, None)}


def _operators(a: Any, b: Any, numbers: Callable[[Any], Any]) -> Cases:
    calls = {"sum": lambda: a + b, "product": lambda: a * b, "meet": lambda: a & b}
    return {name: (call, numbers) for name, call in calls.items()}


def measure(library: str) -> Iterator[dict[str, Any]]:
    make = LIBRARIES[library]
    for size in (1, *SIZES):
        x, y = draw(size, 0), draw(size, 1)
        if size == 1:
            x, y = (tuple(pairs[:, 0].tolist()) for pairs in (x, y))  # type: ignore[assignment]
        for work, (call, numbers) in make(x, y).items():
            if library == "axisfuzzy":
                _choose_t_norm(work)
            row = {"work": work, "size": size, "library": library}
            if numbers:
                answer = np.ravel(numbers(call()))
                row["answer"] = answer[:: max(len(answer) // 200, 1)].tolist()
            yield row | {"seconds": seconds(call)}


LIBRARIES = {
    "ifkit": ifkit_cases,
    "axisfuzzy": axisfuzzy_cases,
    "pyifdm": pyifdm_cases,
    "memory": floor_cases,
}

if __name__ == "__main__":
    print(json.dumps(list(measure(sys.argv[1]))))
