"""Fuzzy c-means on a million pixels: `python -m benchmarks.clustering LIBRARY`."""

import json
import sys
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

PIXELS, CLUSTERS = 1_000_000, 4


def images() -> dict[str, np.ndarray]:
    rng = np.random.default_rng(0)
    tissue = rng.choice([0.1, 0.35, 0.6, 0.85], PIXELS, p=[0.4, 0.1, 0.3, 0.2])
    grey = np.clip(rng.normal(tissue, 0.04), 0, 1)[:, None]
    return {
        "8 bits": np.rint(255 * grey).astype(np.uint8),
        "16 bits": np.rint(65535 * grey).astype(np.uint16),
        "floats": grey,
    }


def ifkit_centres(x: np.ndarray) -> Any:
    from ifkit import IFCM, Sugeno

    return IFCM(CLUSTERS, negation=Sugeno(0)).fit(x).cluster_centers_


def fcmeans_centres(x: np.ndarray) -> Any:
    from fcmeans import FCM

    model = FCM(n_clusters=CLUSTERS, error=0.1, init="k-means++", random_state=0)
    model.fit(x.astype(float))
    return model.centers


def skfuzzy_centres(x: np.ndarray) -> Any:
    from skfuzzy.cluster import cmeans

    return cmeans(x.T.astype(float), CLUSTERS, 2, error=0.1, maxiter=1000, seed=0)[0]


def measure(library: str) -> Iterator[dict[str, Any]]:
    fit = LIBRARIES[library]
    for name, x in images().items():
        fit(x[:1000])  # imports
        times = []
        for _ in range(3):
            start = time.perf_counter()
            centres = fit(x)
            times.append(time.perf_counter() - start)
            if times[0] > 1:
                break
        answer = (np.sort(np.ravel(centres)) / x.max()).tolist()
        row = {"work": name, "size": PIXELS, "library": library}
        yield row | {"answer": answer, "seconds": float(np.median(times))}


LIBRARIES = {
    "ifkit": ifkit_centres,
    "fuzzy-c-means": fcmeans_centres,
    "scikit-fuzzy": skfuzzy_centres,
}

if __name__ == "__main__":
    print(json.dumps(list(measure(sys.argv[1]))))
