"""Each kind of widget in the book, from its data to what the browser is sent."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import ifkit
from benchmarks.sized import Calls, pairs, rng
from ifkit import NsN, plots, radiographs, screening
from ifkit.plots.display import specification


def on_widgets(times: int, folder: Path) -> Calls:
    x, side = np.linspace(0, 1, 1000 * times), round(200 * times**0.5)
    cloud, sample = pairs(len(x)), NsN(x, 0.01)
    image = rng.integers(1, 256, (side, side), np.uint8)
    labels, ill, bell = (
        image // 64,
        rng.integers(0, 2, len(x)),
        ifkit.Gaussian(0.5, 0.2),
    )

    def chart(*traces: Any) -> Any:
        return plots.note(plots.chart(traces, "x", "y"), "a note")

    def fitted() -> Any:
        y = np.sin(sample * 3)
        answer = ifkit.NCONN(8).fit(sample, y).predict(sample)
        return chart(
            *plots.end_points(sample, y, "data"),
            *plots.end_lines(sample, answer, "fit"),
        )

    def clustered() -> Any:
        found = ifkit.IFCM().fit_predict(image.reshape(-1, 1)).reshape(image.shape)
        return plots.segmentation(image, labels, found)

    def at_a_threshold() -> Any:
        scores = screening.scores(ill, x, 0.7)
        counts = np.histogram(x, 20)[0]
        return plots.note(
            chart(plots.bars(np.arange(20), counts)), str(scores["accuracy"])
        )

    def banded() -> Any:
        bands = np.moveaxis(radiographs.bands(image[..., None]), -1, 0)
        return plots.gallery({str(j): plots.picture(b) for j, b in enumerate(bands)})

    def fuzzy() -> Any:
        return ifkit.fuzzify(x, bell, ifkit.Sugeno())

    figures: dict[str, Callable[[], Any]] = {
        "curves of μ, ν and π": lambda: chart(*plots.degree_lines(x, fuzzy())),
        "pairs in the triangle": lambda: plots.triangle(
            [plots.pair_points(cloud), plots.pair_path(cloud)]
        ),
        "signals in panels": lambda: plots.panels(
            {name: chart(plots.line(x, cloud.mu)) for name in "ab"}
        ),
        "an NCONN, fitted anew": fitted,
        "intervals": lambda: chart(
            plots.intervals(x[::50], np.sort(rng.random((20 * times, 3)))[:, [1, 0, 2]])
        ),
        "a moving threshold": at_a_threshold,
        "a slice and its errors": lambda: plots.segmentation(image, labels, labels.T),
        "a slice, clustered anew": clustered,
        "an X-ray's bands": banded,
        "Grad-CAM over an image": lambda: plots.overlay(image, image[::20, ::20]),
        "a slider of pictures": lambda: plots.slider(
            lambda i: plots.picture(image + i), range(4), "slice"
        ),
    }
    return {
        f"widget: {name}": lambda make=make: specification(make())  # type: ignore[misc]
        for name, make in figures.items()
    }
