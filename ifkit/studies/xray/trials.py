"""Short trials of a recipe, on validation patients who differ from the training's."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifkit import radiographs, screening
from ifkit.datasets import Radiographs
from ifkit.studies.machine import start_keras
from ifkit.studies.records import in_one_cell
from ifkit.studies.runner import Row
from ifkit.studies.xray import best, common
from ifkit.studies.xray.views import view

THUMBNAIL, RIM = 16, 2
ATYPICAL = 0.3


def rim_scores(chests: Radiographs) -> NDArray:
    """How ill each image looks to a linear model that sees a thumbnail's rim alone."""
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
        method="decision_function",
    )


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
        screening.scores(chests.labels, 1 / (1 + np.exp(-score)))["auc"],
    )


def measure(
    simulated: bool,
    seed: int,
    bands: bool,
    margin: float,
    equalise: bool,
    zoom: float,
    mirror: float,
    healthy_repeats: int,
    **recipe: Any,
) -> list[Row]:
    """Train briefly, and score the shifted validation patients."""
    facts = {"precision": start_keras(seed), "source": common.load(simulated).source}
    from ifkit import models

    *parts, rim_auc = shifted_split(simulated)
    training, validation = (view(part, margin, equalise) for part in parts)  # type: ignore[arg-type]
    training = common.with_healthy_repeated(training, healthy_repeats)
    shape = {name: recipe.pop(name) for name in ("size", "cut", "fine_tune")}
    model = models.modular_inception(
        2,
        radiographs.EDGES if bands else (),
        "window",
        weights=common.weights(simulated),
        whole_image=bands,
        **shape,
    )
    history = models.train_modules(
        model,
        training.images,
        training.labels,
        (validation.images, validation.labels),
        augmentation=replace(best.OFFICIAL.augmentation, zoom=zoom, mirror=mirror),
        **recipe,
    )
    outputs = models.module_outputs(model, validation.images)
    answers = common.by_model(outputs, common.by_module(history))
    return [
        facts
        | {"model": name, "rim_auc": rim_auc}
        | screening.scores(validation.labels, answer)
        | {
            "outputs": in_one_cell(answer[:, 1]),
            "labels": in_one_cell(validation.labels),
        }
        for name, answer in answers.items()
        if name == "integrated" or (bands and name.startswith("module"))
    ]
