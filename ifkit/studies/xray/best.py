"""A modular network that two cores can fine-tune within 45 minutes."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ifkit import radiographs, screening
from ifkit.datasets import Radiographs, Split
from ifkit.radiographs import Augmentation
from ifkit.studies.records import join_numbers
from ifkit.studies.runner import Row, Study
from ifkit.studies.xray import common

if TYPE_CHECKING:
    import keras

RECIPE: dict[str, Any] = {
    "modules": "2 4",
    "outside": "window",
    "size": 160,
    "cut": "mixed5",
    "fine_tune": "mixed2",
    "batch_size": 16,
    "learning_rate": 0.0005,
    "smoothing": 0.0,
    "healthy_repeats": 3,
    "epochs": 4,
    "further_epochs": 2,
}
# The recipe of the record's first scoring, which is the result. RECIPE came after it.
FIRST_RECIPE = RECIPE | {
    "modules": "1 2 3 4",
    "smoothing": 0.05,
    "healthy_repeats": 1,
    "epochs": 5,
}
SENSITIVITY = 0.95


def even_odds_threshold(labels: NDArray, answers: NDArray) -> float:
    """The output at which a validation image is as likely ill as not."""
    from scipy import special
    from sklearn.linear_model import LogisticRegression

    logits = special.logit(np.clip(answers[:, 1:], 1e-6, 1 - 1e-6))
    line = LogisticRegression().fit(logits, labels)
    return float(special.expit(-line.intercept_[0] / (line.coef_[0, 0] or 1)))


def sensitive_threshold(labels: NDArray, answers: NDArray) -> float:
    """The fewest false alarms that still find 95% of the ill on validation."""
    return screening.threshold_for(labels, answers, SENSITIVITY)


@dataclass(frozen=True)
class Stage:
    """A spell of training, and how each model's threshold is chosen after it."""

    split: str
    augmentation: Augmentation
    threshold: Callable[[NDArray, NDArray], float]


PAPER = Stage(
    "paper", Augmentation(10, 0.15, 0.15, 0.05, 0.12, 0.25, 1), even_odds_threshold
)
OFFICIAL = Stage(
    "official", Augmentation(12, 0.25, 0.2, 0.08, 0.2, 0.4, 1), sensitive_threshold
)


def measure(
    simulated: bool,
    seed: int,
    modules: str,
    epochs: int,
    further_epochs: int,
    **recipe: Any,
) -> list[Row]:
    """Train and score on the paper's protocol; go on, and score the official test."""
    start = time.process_time()
    facts = {
        "precision": common.start_run(simulated, seed),
        "source": common.load(simulated).source,
    }
    from ifkit import models

    shape = {name: recipe.pop(name) for name in ("outside", "size", "cut", "fine_tune")}
    model = models.modular_inception(
        2,
        weights=common.weights(simulated),
        whole_image=True,
        only=[int(number) for number in modules.split()],
        **shape,
    )
    chests, first = (
        common.load(simulated),
        common.paper_images(simulated)[0].split(seed),
    )
    # The images that the first stage never trained on give the second its threshold.
    held_out = np.isin(
        chests.training.names, [*first.validation.names, *first.test.names]
    )
    second = Split(chests.training[~held_out], chests.training[held_out], chests.unseen)
    recipe["seed"] = np.random.RandomState(seed)  # one stream for both stages
    rows = _train_and_score(model, PAPER, first, epochs=epochs, **recipe)
    rows += _train_and_score(model, OFFICIAL, second, epochs=further_epochs, **recipe)
    spent = {"core_seconds": round(time.process_time() - start)}
    return [row | facts | spent for row in rows]


def _train_and_score(
    model: keras.Model,
    stage: Stage,
    split: Split,
    **options: Any,
) -> list[Row]:
    from ifkit import models

    training, validation, test = split
    start = time.perf_counter()
    histories = common.train(
        model, training, validation, augmentation=stage.augmentation, **options
    )
    facts = {"split": stage.split, "train_seconds": round(time.perf_counter() - start)}
    held_out, spoiled, answers = (
        common.by_model(models.module_outputs(model, images), histories)
        for images in (validation.images, disturbed(validation), test.images)
    )
    rows = []
    for name, answer in answers.items():
        threshold = stage.threshold(validation.labels, held_out[name])
        row = facts | {"model": name, "threshold": threshold}
        row |= screening.scores(test.labels, answer, threshold)
        row["accuracy_at_half"] = screening.scores(test.labels, answer)["accuracy"]
        for prefix, found in {"validation": held_out, "disturbed": spoiled}.items():
            scores = screening.scores(validation.labels, found[name], threshold)
            row |= common.prefixed(prefix, scores)
        if name in histories:
            row |= common.module_cells(
                histories[name], answer, test.labels, test.patients
            )
        if name == "integrated":
            row["held_out_outputs"] = join_numbers(held_out[name][:, 1])
            row["held_out_labels"] = join_numbers(validation.labels)
        rows.append(row)
    return rows


def disturbed(chests: Radiographs) -> list[NDArray]:
    """Imitate another clinic: a closer crop, fewer pixels, less contrast, noise."""
    rng, changed = np.random.default_rng(0), []
    for image in chests.images:
        top, bottom, left, right = (rng.uniform(0, 0.12, 4) * len(image)).astype(int)
        crop = image[top : len(image) - bottom, left : len(image) - right]
        coarse = radiographs.prepare([crop], int(len(image) * rng.uniform(0.6, 1)))[0]
        grey = 128 + rng.uniform(0.7, 1) * (coarse - 128.0) + rng.uniform(-20, 20)
        noisy = grey + rng.normal(0, rng.uniform(0, 3), grey.shape)
        changed.append(np.clip(noisy, 0, radiographs.WHITE).astype(np.uint8))
    return changed


RUNS = [{"seed": seed} | RECIPE for seed in range(3)]
TOY_SHAPE = {"cut": "mixed1", "fine_tune": "mixed0", "epochs": 1}
STUDIES = [
    Study(
        "xray-best",
        "our fine-tuned modules, on the paper's protocol and the official test set",
        common.DATASET,
        measure,
        runs=RUNS,
        toy_runs=[RUNS[0] | common.TOY | TOY_SHAPE | {"further_epochs": 1}],
    )
]
