"""Each public function at a usual size and at ten times it, and two single targets."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
import pandas as pd
from PIL import Image
from sklearn.metrics import f1_score

import ifkit
from benchmarks.timing import seconds
from ifkit import (
    IFP,
    NsN,
    datasets,
    estimates,
    io,
    metrics,
    plots,
    radiographs,
    screening,
    tables,
    volumes,
)

Calls = dict[str, Callable[[], Any]]
rng = np.random.default_rng(0)


def pairs(*shape: int) -> IFP:
    return IFP.from_array(rng.dirichlet([1, 1, 1], shape)[..., :2])


def on_pairs(times: int, folder: Path) -> Calls:
    a, b, x = pairs(50_000 * times), pairs(50_000 * times), rng.random(50_000 * times)
    p, w, bias = pairs(500 * times, 16), pairs(16, 16), pairs(16)
    layers = [ifkit.PairLayer(w, bias)] * 3
    shapes = ifkit.Gaussian(0, 1), ifkit.Sigmoid(0, 1), ifkit.Triangular(0, 0.5, 1)
    return {
        "IFP: power": lambda: a**2.5,
        "IFP: comparison": lambda: a <= b,
        "IFP: argsort": a.argsort,
        "ifwg": lambda: ifkit.ifwg(a),
        "similarity, entropy": lambda: (ifkit.similarity(a, b), ifkit.entropy(a)),
        "modal.necessity": lambda: ifkit.modal.necessity(a),
        "fuzzify": lambda: [ifkit.fuzzify(x, m, ifkit.Yager()) for m in shapes],
        "defuzzify": lambda: ifkit.defuzzify(a),
        "f_sigm": lambda: ifkit.f_sigm(a),
        "neuron": lambda: ifkit.neuron(p, w, bias, "pessimistic", "optimistic"),
        "propagate": lambda: ifkit.propagate(p, layers),
        "signal_bounds": lambda: ifkit.signal_bounds(p, layers),
    }


def on_samples(times: int, folder: Path) -> Calls:
    n = 5000 * times
    x, table = NsN(rng.random(n), 0.01), rng.random((n, 8))
    y, bounds = np.sin(x * 3), np.sort(table[:, :2])
    model, outputs = ifkit.NCONN(8).fit(x, y), rng.dirichlet([1, 1], (3, n))
    labels, p = rng.integers(0, 2, n), table[:, 0]
    frame = pd.DataFrame(table, columns=list("abcdefgh"))
    frame.to_csv(folder / "table.csv", sep=";", decimal=",", index=False)
    return {
        "NsN: arithmetic": lambda: (x + x) * x / (x + 1),
        "NCONN.fit": lambda: ifkit.NCONN().fit(x, y),
        "NCONN.predict": lambda: model.predict(x),
        "NCONN.enclose": lambda: model.enclose(x),
        "NCONNRegressor": lambda: (
            tables.NCONNRegressor().fit(bounds, bounds).predict(bounds)
        ),
        "Fuzzifier": lambda: tables.Fuzzifier().fit_transform(table),
        "IFCM.fit, two features": lambda: ifkit.IFCM(2).fit(
            table[:, :2] + labels[:, None]
        ),
        "estimates.path": lambda: estimates.path(p, p),
        "estimates.integrate": lambda: estimates.integrate(outputs),
        "estimates.or_rule": lambda: estimates.or_rule(outputs),
        "estimates.image_pairs": lambda: estimates.image_pairs(outputs[..., 1]),
        "screening.scores": lambda: screening.scores(labels, p),
        "screening.threshold_for": lambda: screening.threshold_for(labels, p),
        "screening.risk_coverage": lambda: screening.risk_coverage(p, labels),
        "io.read_table": lambda: io.read_table(folder / "table.csv"),
        "io.write_table": lambda: io.write_table(frame, folder / "out.csv"),
        "plots.chart": lambda: plots.chart([plots.points(p, p)], "x", "y").to_json(),
    }


def on_images(times: int, folder: Path) -> Calls:
    volume = rng.integers(1, 256, (8 * times, 128, 128), np.uint8)
    labels, shares = volume // 64, np.full((*volume.shape, 4), 0.25, np.float32)
    scan, picture = folder / "scan.nii.gz", folder / "picture.png"
    nibabel.Nifti1Image(volume, np.eye(4)).to_filename(scan)
    Image.fromarray(volume.reshape(-1, 128)).save(picture)
    chests = datasets.simulated_chests(40 * times, 1).training
    return {
        "metrics.soft_dice": lambda: metrics.soft_dice(labels, shares),
        "volumes.scale_slices": lambda: volumes.scale_slices(volume),
        "volumes.prepare_oasis": lambda: volumes.prepare_oasis(volume, volume > 9),
        "radiographs.prepare": lambda: radiographs.prepare(volume),
        "radiographs.bands": lambda: radiographs.bands(volume[..., None]),
        "Augmentation": lambda: radiographs.Augmentation()(volume, rng),
        "Radiographs.split": lambda: chests[:].split(folds=3),
        "simulated_chests": lambda: datasets.simulated_chests(10 * times, 1),
        "io.read_image": lambda: io.read_image(picture),
        "io.read_volume": lambda: io.read_volume(scan),
        "io.write_volume": lambda: io.write_volume(volume, folder / "out.nii.gz", scan),
        "plots.slider of pictures": lambda: plots.slider(
            lambda i: plots.picture(volume[i]), range(2 * times), "slice"
        ).to_json(),
    }


def on_networks(times: int, folder: Path) -> Calls:
    from ifkit.logs import fast_convolutions

    fast_convolutions()
    from ifkit import models

    network, x = models.ifdnn([4, 8, 1]), pairs(4000 * times, 4)
    unet = models.unet(4, width=4, channels=8)
    volume = volumes.standardize(rng.random((4 * times, 64, 64)))
    modular = models.modular_inception(2, (), size=75, cut="mixed0", weights=None)
    images = rng.integers(0, 256, (128 * times, 75, 75), np.uint8)
    return {
        "predict_pairs": lambda: models.predict_pairs(network, x),
        "segment_volume": lambda: models.segment_volume(unet, volume),
        "diagnose": lambda: models.diagnose(modular, images, ["a", "b"]),
    }


def scaling() -> Iterator[dict[str, Any]]:
    for group in (on_pairs, on_samples, on_images, on_networks):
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
