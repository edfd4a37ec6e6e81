"""`read_table` beside `pandas.read_csv`, which is told each untidy file's layout."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import seconds
from ifkit.io import read_table

EUROPEAN = {"sep": ";", "decimal": ","}


def tables(cells: int) -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(50, 10, (cells // 10, 10))).add_prefix("x")
    wards = rng.choice(["Nord", "Süd", "Ost"], len(numbers))
    return {
        "17 digits": numbers,
        "2 decimals": numbers.round(2),
        "whole numbers": numbers.astype(int),
        "numbers, text and gaps": numbers.round(2)
        .mask(numbers > 70)
        .assign(x0=wards, x1=[f"P{n}" for n in numbers.index]),
    }


def files(cells: int) -> Iterator[tuple[str, bytes, dict[str, Any]]]:
    """Yield each file's description, its bytes and the options that pandas needs."""
    made = tables(cells)
    for name, table in made.items():
        yield f"clean: {name}", table.to_csv(index=False).encode(), {}
    text = made["numbers, text and gaps"].to_csv(index=False, **EUROPEAN)
    yield (
        "untidy: a title, decimal commas, cp1252",
        f"Trial 7, by ward\n\n{text}".replace("\n", "\r\n").encode("cp1252"),
        EUROPEAN | {"skiprows": 2, "encoding": "cp1252"},
    )
    text = (100 * made["2 decimals"]).to_csv(index=False, float_format="{:,.1f}".format)
    yield "untidy: marks of thousands", text.encode(), {"thousands": ","}


def measure(path: Path) -> Iterator[dict[str, Any]]:
    for cells in (1000, 1_000_000):
        for work, content, options in files(cells):
            path.write_bytes(content)
            ours = partial(read_table, path)
            theirs = partial(pd.read_csv, path, **options)
            pd.testing.assert_frame_equal(
                ours(), theirs(), check_dtype=False, check_exact=True
            )
            times = {"seconds": seconds(ours), "baseline": seconds(theirs)}
            yield {"work": work, "size": cells} | times


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(list(measure(Path(folder, "table.csv")))))
