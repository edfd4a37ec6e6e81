"""The book's best segmenter: a U-Net that sees neighbouring slices, from every side."""

import re
from collections.abc import Sequence
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import Any

import keras
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ifkit import io
from ifkit._base.validation import finite
from ifkit.layers import SegmentationLoss
from ifkit.models.segmentation.segmenter import (
    all_background,
    answers_in_pairs,
    segment,
    train_segmenter,
)
from ifkit.volumes import (
    EMPTY,
    View,
    as_axial,
    bounding_box,
    from_axial,
    require_standard,
    standardize,
)

MARGIN = (8, 8, 8)
SHIPPED = files("ifkit.data") / "models" / "oasis-unet.keras"


def oasis_unet() -> keras.Model:
    """Load the small U-Net that the study `mri-best` trained on OASIS.

    Run it as `segment_volume(model, volumes.prepare_oasis(image, outline))`. It was
    trained on 32 axial slices through the middle of each brain, at 1 mm, and has
    been scored on no other kind of real scan.

    >>> oasis_unet().input_shape
    (None, None, None, 8)
    """
    return keras.saving.load_model(str(SHIPPED))


def train_on_volumes(
    model: keras.Model,
    volumes: Sequence[ArrayLike],
    labels: Sequence[ArrayLike],
    axes: Sequence[int] = (0,),
    dice: float = 1.0,
    jitter: float = 0.05,
    **options: Any,
) -> pd.DataFrame:
    """Fit a U-Net to standardized volumes and their mirrors, sliced along `axes`.

    The model takes the channels of a `volumes.View`: 8 for two neighbours a side.
    `dice` weighs the Dice term, which a network in pairs does without. `jitter` is
    the spread of the random contrast and brightness of each patch.
    Other options go to `train_segmenter`.
    """
    if len(volumes) != len(labels):
        raise ValueError(f"got {len(volumes)} volumes and {len(labels)} sets of labels")
    finite("jitter", jitter, low=0)
    views, truths = [], []
    for volume, truth in zip(volumes, labels, strict=True):
        for view in _views(model, require_standard(volume), axes):
            views.append(view)
            truths.append(view.turn(np.asarray(truth)))

    def augment(patches: NDArray, rng: np.random.Generator) -> NDArray:
        grey = patches[..., :-3]
        gain, shift = rng.normal(0, jitter, (2, len(grey), 1, 1, 1)).astype(np.float32)
        grey += (grey > EMPTY) * (2 * gain * grey + shift)
        return patches

    loss = None if answers_in_pairs(model) else SegmentationLoss(dice)
    return train_segmenter(model, views, truths, loss=loss, augment=augment, **options)


def segment_volume(
    model: keras.Model, volume: ArrayLike, axes: Sequence[int] = (0,)
) -> NDArray[np.float32]:
    """Return probabilities (slices, height, width, classes) for a standardized volume.

    They are the mean over the `axes` that the model was trained on, each seen
    plain and mirrored. The empty frame around the head is class 0.
    """
    standard = require_standard(volume)
    views, head = _views(model, standard, axes), standard > EMPTY
    mean = all_background(model, standard.shape)
    mean[bounding_box(head, MARGIN)] = 0
    for view in views:
        box: Any = bounding_box(view.turn(head), MARGIN)
        view.turn(mean)[box] += segment(model, view[box]) / len(views)
    return mean


def segment_file(
    model: keras.Model, path: Path | str, folder: Path | str, overwrite: bool = False
) -> dict[str, Path]:
    """Segment a volume's file into NIfTI files that overlay it; return their paths.

    They are `NAME_segmentation.nii.gz` in `folder` and, if the network answers in
    pairs, `NAME_hesitation.nii.gz`. The model must have been trained on axial slices
    from `volumes.standardize`.
    """
    stem = Path(re.sub(r"\.gz$", "", str(path), flags=re.I)).stem
    kinds = ("segmentation", "hesitation")[: 1 + answers_in_pairs(model)]
    saved = {
        kind: Path(folder).expanduser() / f"{stem}_{kind}.nii.gz" for kind in kinds
    }
    if not overwrite and (taken := [p for p in saved.values() if p.exists()]):
        raise FileExistsError(
            f"{taken[0]} is there: choose another folder, or overwrite=True"
        )
    voxels = np.asarray(io.read_volume(path).dataobj)
    answer = segment_volume(model, standardize(as_axial(voxels)))
    shares = answer[..., 0] if answers_in_pairs(model) else answer
    labels = shares.argmax(axis=-1).astype(np.min_scalar_type(shares.shape[-1]))
    maps = {"segmentation": labels}
    if answers_in_pairs(model):
        maps["hesitation"] = np.clip(1 - shares.sum(axis=-1), 0, 1)
    for kind, slices in maps.items():
        io.write_volume(from_axial(slices), saved[kind], like=path)
    return saved


def _views(model: keras.Model, volume: NDArray, axes: Sequence[int]) -> list[View]:
    reach, odd = divmod(model.input_shape[-1] - 4, 2)
    if reach < 0 or odd:
        raise ValueError(
            "the model must take a slice, its neighbours and three coordinates: "
            f"4, 6, 8... channels, not {model.input_shape[-1]}"
        )
    if not len(axes) or not set(axes) <= {0, 1, 2}:
        raise ValueError(f"axes must list some of 0, 1 and 2, got {axes}")
    return [View(volume, a, reach, flip) for a, flip in product(axes, (False, True))]
