"""Each public function at a usual size and at ten times it, and two single targets."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.sized import rng
from benchmarks.sized.arrays import on_pairs, on_samples
from benchmarks.sized.images import on_images
from benchmarks.sized.networks import on_networks
from benchmarks.sized.widgets import on_widgets
from benchmarks.timing import seconds
from ifkit import metrics


def scaling() -> Iterator[dict[str, Any]]:
    for group in (on_pairs, on_samples, on_images, on_networks, on_widgets):
        found = []
        for times in (1, 10):
            with tempfile.TemporaryDirectory() as folder:
                calls = group(times, Path(folder))
                found.append({k: seconds(call, 0.05, 3) for k, call in calls.items()})
        for work, usual in found[0].items():
            yield {"work": work, "usual": usual, "tenfold": found[1][work]}


def targets() -> Iterator[dict[str, Any]]:
    truth, guess = rng.integers(0, 4, (2, 256, 256, 256), np.uint8)
    theirs = partial(f1_score, truth.ravel(), guess.ravel(), average=None)
    f1, baseline = theirs(), seconds(theirs, rounds=1)
    for score, expected in {metrics.dice: f1, metrics.iou: f1 / (2 - f1)}.items():
        np.testing.assert_allclose(score(truth, guess, 4), expected)
        ours = seconds(partial(score, truth, guess, 4))
        yield {"work": score.__name__, "seconds": ours, "baseline": baseline}
    ours, baseline = (
        seconds(
            partial(subprocess.run, [sys.executable, "-c", f"import {name}"]), 0, 15
        )
        for name in ("ifkit", "numpy")
    )
    yield {"work": "import", "seconds": ours, "baseline": baseline}


if __name__ == "__main__":
    print(json.dumps([*targets(), *scaling()]))
