"""Short trials of a recipe, on validation patients who differ from the training's."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image, ImageOps

from ifkit import radiographs, screening
from ifkit.datasets import Radiographs
from ifkit.studies.records import join_numbers, read_record
from ifkit.studies.runner import Row, Study
from ifkit.studies.xray import best, common

THUMBNAIL, RIM = 16, 2
ATYPICAL = 0.3
# Smaller than the recipes of `best`, so that a trial takes about three minutes.
CONTROL: dict[str, Any] = {
    "seed": 0,
    "bands": False,
    "margin": 0.1,
    "equalise": False,
    "zoom": 0.0,
    "mirror": 0.0,
    "healthy_repeats": 1,
    "size": 128,
    "cut": "mixed5",
    "fine_tune": "mixed2",
    "batch_size": 16,
    "learning_rate": 0.0005,
    "smoothing": 0.0,
    "epochs": 2,
}
CHANGES: dict[str, dict[str, Any]] = {
    "control": {},
    "control, another seed": {"seed": 1},
    "four modules": {"bands": True},
    "equalised greys": {"equalise": True},
    "random zoom": {"zoom": 0.4},
    "mirroring": {"mirror": 0.5},
    "twice the learning rate": {"learning_rate": 0.001},
    "deeper, to mixed7": {"cut": "mixed7"},
    "learning from mixed1 on": {"fine_tune": "mixed0"},
    "healthy images thrice": {"healthy_repeats": 3},
    "uncropped": {"margin": 0.0},
    "160 pixels": {"size": 160},
    "160, uncropped": {"size": 160, "margin": 0.0},
    "160, uncropped, soft labels": {"size": 160, "margin": 0.0, "smoothing": 0.05},
}


def rim_scores(chests: Radiographs) -> NDArray:
    """Each image's chance of illness, to a linear model of a thumbnail's rim alone."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GroupKFold, cross_val_predict

    rim = np.ones((THUMBNAIL, THUMBNAIL), bool)
    rim[RIM:-RIM, RIM:-RIM] = False
    greys = radiographs.prepare(chests.images, THUMBNAIL)[:, rim] / radiographs.WHITE
    return cross_val_predict(
        LogisticRegression(max_iter=2000),
        greys,
        chests.labels,
        groups=chests.groups,
        cv=GroupKFold(5),
        method="predict_proba",
    )[:, 1]


@cache
def shifted_split(simulated: bool) -> tuple[Radiographs, Radiographs, float]:
    """Train on typical healthy children, and validate on those whose rim looks ill.

    The number is the AUC of the rim alone, on the whole training folder.
    """
    chests = common.load(simulated).training
    score, healthy = rim_scores(chests), chests.labels == 0
    atypical = healthy & (score > np.quantile(score[healthy], 1 - ATYPICAL))
    in_paper = np.isin(chests.names, common.paper_images(simulated)[0].names)
    # A third of the ill are enough to rank the healthy against.
    some_ill = ~healthy & (chests.groups % 3 == 0)
    return (
        chests[in_paper & ~atypical],
        chests[~in_paper & (atypical | some_ill)],
        screening.scores(chests.labels, score)["auc"],
    )


def cropped(chests: Radiographs, margin: float, equalise: bool) -> Radiographs:
    """Cut a share off each edge, and perhaps spread the grey values evenly."""
    side = chests.images.shape[1]
    kept = slice(round(margin * side), side - round(margin * side))
    images = chests.images[:, kept, kept]
    if equalise:
        images = np.array([ImageOps.equalize(Image.fromarray(x)) for x in images])
    return replace(chests, images=images)


def measure(
    simulated: bool,
    seed: int,
    bands: bool,
    margin: float,
    equalise: bool,
    zoom: float,
    mirror: float,
    **recipe: Any,
) -> list[Row]:
    """Train briefly, and score the shifted validation patients."""
    facts = {
        "precision": common.start_run(simulated, seed),
        "source": common.load(simulated).source,
    }
    from ifkit import models

    training, validation, rim_auc = shifted_split(simulated)
    training, validation = (
        cropped(x, margin, equalise) for x in (training, validation)
    )
    shape = {name: recipe.pop(name) for name in ("size", "cut", "fine_tune")}
    model = models.modular_inception(
        2,
        radiographs.EDGES if bands else (),
        "window",
        weights=common.weights(simulated),
        whole_image=bands,
        **shape,
    )
    augmentation = replace(best.OFFICIAL.augmentation, zoom=zoom, mirror=mirror)
    histories = common.train(
        model, training, validation, augmentation=augmentation, seed=seed, **recipe
    )
    outputs = models.module_outputs(model, validation.images)
    modules = dict(zip(histories, outputs, strict=True))
    answers = {"integrated": common.integrated(modules, histories)}
    if bands:
        answers = modules | answers
    return [
        facts
        | {"model": name, "rim_auc": rim_auc}
        | screening.scores(validation.labels, answer)
        | {
            "outputs": join_numbers(answer[:, 1]),
            "labels": join_numbers(validation.labels),
        }
        for name, answer in answers.items()
    ]


def read_trials() -> pd.DataFrame:
    """Return the published record, with each run's name in the column `trial`.

    >>> read_trials().query("zoom > 0").trial.tolist()
    ['random zoom']
    """
    named = pd.DataFrame(
        CONTROL | change | {"trial": name} for name, change in CHANGES.items()
    )
    record = read_record("xray-trials")
    return record.merge(named, "left", list(CONTROL), validate="many_to_one")


STUDIES = [
    Study(
        "xray-trials",
        "short trials of a recipe, on validation patients that a shortcut gets wrong",
        common.DATASET,
        measure,
        runs=[CONTROL | change for change in CHANGES.values()],
        toy_runs=[CONTROL | common.TOY | best.TOY_SHAPE | {"equalise": True}],
    )
]
