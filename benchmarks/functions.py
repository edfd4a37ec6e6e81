"""Dice and IoU beside scikit-learn, and `import ifkit` beside `import numpy`."""

import json
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.timing import seconds
from ifkit import metrics


def targets() -> Iterator[dict[str, Any]]:
    truth, guess = np.random.default_rng(0).integers(0, 4, (2, 256, 256, 256), np.uint8)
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
    print(json.dumps(list(targets())))
