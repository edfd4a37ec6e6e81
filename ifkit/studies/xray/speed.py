"""What the modules cost in processor time, beside networks that are one piece.

The paper makes two claims of speed. Chapter 42 judges them in this way.

§1: modules that are trained apart need less computation than one network. The effect
is `saving` in the time of a training step, against each of `MONOLITHS`, and the claim
needs both. The smallest effect of interest is `SMALLEST_SAVING`. The slowest module's
time is what three processors would need at best; it is reported, and not judged.

§2: Inception v3 is a fair compromise between accuracy and speed. If "small" answers
faster than "whole image", then the time must buy accuracy. That effect is the modules'
mean validation accuracy in `xray-paper` less that in `xray-bands`, split by split,
with `common.SMALLEST_GAIN`. Both of those records are older than this study.
"""

import os
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ifkit import radiographs
from ifkit.studies.compare import Difference, paired_difference
from ifkit.studies.runner import Row, Study
from ifkit.studies.xray import common, frozen

if TYPE_CHECKING:
    import keras

# A quarter of the 40% that the paper quotes from other work.
SMALLEST_SAVING = 0.1
MONOLITHS = ("whole image", "joined")
WARM_UPS = 2
ONE_THREAD = {"TF_NUM_INTEROP_THREADS": "1", "TF_NUM_INTRAOP_THREADS": "1"}


def measure(
    simulated: bool, seed: int, size: int, cut: str, batch_size: int, repeats: int
) -> list[Row]:
    """Time a training step and an answer of each network, on one thread."""
    os.environ.update(ONE_THREAD)
    facts = {
        "precision": common.start_run(simulated, seed),
        "source": common.load(simulated).source,
    }
    batch = common.load(simulated).training[:batch_size]
    calls: dict[tuple[str, str], Callable[[], Any]] = {}
    for name, (network, x) in _networks(simulated, size, cut, batch.images).items():
        network.compile("adam", "sparse_categorical_crossentropy")
        calls[name, "training_ms"] = partial(network.train_on_batch, x, batch.labels)
        calls[name, "answering_ms"] = partial(network.predict_on_batch, x)
    seconds = time_interleaved(calls, repeats, np.random.default_rng(seed))
    per_image = (1000 * seconds / batch_size).stack(0).rename_axis(["repeat", "model"])
    return [row | facts for row in per_image.reset_index().to_dict("records")]


def time_interleaved(
    calls: dict[Any, Callable[[], Any]], repeats: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Return each call's processor seconds, with a row for each repeat.

    Every repeat makes all the calls in a new order, so that other work on the machine
    slows them alike. The first rounds compile the networks, and are left out.
    """
    names, rounds = list(calls), []
    for _ in range(WARM_UPS + repeats):
        seconds = np.empty(len(names))
        for index in rng.permutation(len(names)):
            start = time.process_time()
            calls[names[index]]()
            seconds[index] = time.process_time() - start
        rounds.append(seconds)
    return pd.DataFrame(rounds[WARM_UPS:], columns=pd.Index(names))


def saving(times: pd.Series, baseline: pd.Series) -> Difference:
    """Return the share of the baseline's time that is saved, over the repeats."""
    return paired_difference(np.ones(len(times)), times / baseline)


def _networks(
    simulated: bool, size: int, cut: str, images: NDArray
) -> dict[str, tuple[keras.Model, NDArray]]:
    """Each network, with every weight learning, and what it is given of the images.

    "joined" is the three modules trained as one network, through the integration.
    "small" is the shortened Inception of `xray-bands`.
    """
    from ifkit import models

    build = partial(
        models.modular_inception, 2, weights=common.weights(simulated), fine_tune=True
    )
    small: dict[str, Any] = {"size": size, "cut": cut} if simulated else frozen.EARLY
    joined = build(size=size, cut=cut)
    whole = build(edges=(), size=size, cut=cut).get_layer("module_1")
    shortened = build(edges=(), **small).get_layer("module_1")
    grey, shrunk = (
        radiographs.prepare(images, side)[..., None].astype(np.float32)
        for side in (size, small["size"])
    )
    bands = radiographs.bands(grey)
    return {
        name: (joined.get_layer(name.replace(" ", "_")), bands[..., [band]])
        for band, name in enumerate(common.BAND_MODULES)
    } | {
        "joined": (joined, grey),
        "whole image": (whole, grey),
        "small": (shortened, shrunk),
    }


RUN = {
    "seed": 0,
    "size": radiographs.SIZE,
    "cut": "mixed10",
    "batch_size": 4,
    "repeats": 10,
}
STUDIES = [
    Study(
        "xray-speed",
        "the processor time of the modules, beside networks that are one piece",
        common.DATASET,
        measure,
        runs=[RUN],
        toy_runs=[RUN | {"size": 75, "cut": "mixed0", "batch_size": 2, "repeats": 2}],
    )
]
