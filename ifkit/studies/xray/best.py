"""The best modular network that two cores can fine-tune in 45 minutes."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ifkit import radiographs, screening
from ifkit.datasets import Radiographs, Split
from ifkit.radiographs import Augmentation
from ifkit.studies.machine import start_keras
from ifkit.studies.records import in_one_cell
from ifkit.studies.runner import Row, Study
from ifkit.studies.xray import common

AUGMENTATIONS = {
    "paper": Augmentation(),
    "strong": Augmentation(15, 0.3, 0.25, shift=0.1, stretch=0.25, gamma=0.5),
}
RECIPE: dict[str, Any] = {
    "bands": 3,
    "outside": "window",
    "size": 160,
    "cut": "mixed5",
    "frozen_through": "mixed2",
    "augmentation": "strong",
    "batch_size": 16,
    "learning_rate": 0.0005,
    "smoothing": 0.05,
}
CHANGES: dict[str, dict[str, Any]] = {
    "none": {},
    "no block frozen": {"frozen_through": "no block"},
    "black outside a band": {"outside": "black"},
    "the paper's augmentation": {"augmentation": "paper"},
}
TOY = common.TOY | {"cut": "mixed1", "frozen_through": "mixed0"}
EPOCHS = {"paper": 12, "official": 6}  # as many steps on each
SENSITIVITY = 0.95


def measure_best(simulated: bool, split: str, seed: int, **recipe: Any) -> list[Row]:
    """Fine-tune, choose each model's threshold on validation, and score the test."""
    training, validation, test = _split(simulated, split, seed)
    answer_by_model, histories, facts = _fine_tune(
        simulated, seed, training, validation, recipe
    )
    held_out, answers = map(answer_by_model, (validation.images, test.images))
    rows = []
    for index, (name, answer) in enumerate(answers.items()):
        threshold = 0.5
        if split == "official":
            threshold = screening.threshold_for(
                validation.labels, held_out[name], SENSITIVITY
            )
        row = {"model": name, "threshold": threshold}
        row |= screening.scores(test.labels, answer, threshold)
        row["accuracy_at_half"] = screening.scores(test.labels, answer)["accuracy"]
        row |= common.prefixed(
            "validation", screening.scores(validation.labels, held_out[name], threshold)
        )
        if index < len(histories):
            row |= common.module_cells(
                histories[index], answer, test.labels, test.patients
            )
            row["held_out_outputs"] = in_one_cell(held_out[name][:, 1])
            row["held_out_labels"] = in_one_cell(validation.labels)
        rows.append(row | facts)
    return rows


def measure_choices(
    simulated: bool, change: str, seed: int, **recipe: Any
) -> list[Row]:
    """Score a recipe on the patients that neither protocol tests, and on odd copies."""
    training, validation, _ = _split(simulated, "paper", seed)
    answer_by_model, _, facts = _fine_tune(
        simulated, seed, training, validation, recipe
    )
    others = common.paper_images(simulated)[1][::2]  # half, to save time
    plain, odd = map(answer_by_model, (others.images, disturbed(others.images)))
    return [
        {"model": name}
        | common.prefixed("validation", screening.scores(others.labels, plain[name]))
        | common.prefixed("disturbed", screening.scores(others.labels, odd[name]))
        | facts
        for name in plain
    ]


def disturbed(images: NDArray) -> list[NDArray]:
    """Imitate another clinic: a closer crop, fewer pixels, less contrast, noise."""
    rng, changed = np.random.default_rng(0), []
    for image in images:
        top, bottom, left, right = (rng.uniform(0, 0.12, 4) * len(image)).astype(int)
        crop = image[top : len(image) - bottom, left : len(image) - right]
        coarse = radiographs.prepare([crop], int(len(image) * rng.uniform(0.6, 1)))[0]
        grey = 128 + rng.uniform(0.7, 1) * (coarse - 128.0) + rng.uniform(-20, 20)
        noisy = grey + rng.normal(0, rng.uniform(0, 3), grey.shape)
        changed.append(np.clip(noisy, 0, radiographs.WHITE).astype(np.uint8))
    return changed


def _split(simulated: bool, split: str, seed: int) -> Split:
    if split == "paper":
        return common.paper_images(simulated)[0].split(seed)
    chests = common.load(simulated)
    validation, training = chests.training.sample(len(chests.training) // 10, seed)
    return Split(training, validation, chests.unseen)


def _fine_tune(
    simulated: bool,
    seed: int,
    training: Radiographs,
    validation: Radiographs,
    recipe: dict[str, Any],
) -> tuple[Callable[[Any], dict[str, NDArray]], list[pd.DataFrame], Row]:
    precision, options = start_keras(seed), dict(recipe)
    from ifkit import models

    frozen = options.pop("frozen_through")
    model = models.modular_inception(
        2,
        edges=radiographs.EDGES if options.pop("bands") == 3 else (),
        weights=common.weights(simulated),
        fine_tune=frozen == "no block" or frozen,
        **{name: options.pop(name) for name in ("outside", "size", "cut")},
    )
    options["augmentation"] = AUGMENTATIONS[options["augmentation"]]
    held_out, start = (validation.images, validation.labels), time.perf_counter()
    history = models.train_modules(
        model, training.images, training.labels, held_out, **options
    )
    facts = {
        "train_seconds": round(time.perf_counter() - start, 2),
        "precision": precision,
        "source": common.load(simulated).source,
    }
    histories = [one for _, one in history.groupby("module")]

    def answer_by_model(images: Any) -> dict[str, NDArray]:
        return common.by_model(models.module_outputs(model, images), histories)

    return answer_by_model, histories, facts


RUNS = [
    {"split": split, "seed": seed, "epochs": epochs} | RECIPE | {"bands": bands}
    for bands in (3, 1)
    for split, epochs in EPOCHS.items()
    for seed in range(3)
]
TRIALS = [
    {"change": name, "seed": 0, "epochs": 2} | RECIPE | change
    for name, change in CHANGES.items()
]
STUDIES = [
    Study(
        "xray-best",
        "our fine-tuned modules, on the paper's protocol and the official test set",
        common.DATASET,
        measure_best,
        runs=RUNS,
        toy_runs=[RUNS[3] | TOY],
    ),
    Study(
        "xray-choices",
        "a first recipe with one thing changed, on patients that no test set holds",
        common.DATASET,
        measure_choices,
        runs=TRIALS,
        toy_runs=[TRIALS[-1] | TOY],
    ),
]
