"""A frozen Inception's features of the 3000 images, computed once and kept on disk."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import joblib
import numpy as np
import platformdirs
from numpy.typing import NDArray

from ifkit import radiographs
from ifkit._base.files import replacing
from ifkit.io import pretrained
from ifkit.studies.xray import common

if TYPE_CHECKING:
    import keras

WHOLE = len(common.BAND_MODULES)  # the index of the whole image, after the bands
# The rows and columns, as shares of the side, that hold the lungs in most images.
CHEST = (0.1, 0.8), (0.1, 0.9)
MASKS = ("nothing", "the chest", "all but the chest", "the grey values")


def chest(size: int) -> NDArray[np.bool_]:
    """Mark the pixels of the box around the lungs."""
    centres = (np.arange(size) + 0.5) / size
    rows, columns = ((low < centres) & (centres < high) for low, high in CHEST)
    return rows[:, None] & columns


def seen_by(module: int, hidden: str = "nothing") -> Callable[[NDArray], NDArray]:
    """Return the function from images to one band of them, with a part hidden."""
    greys = np.arange(radiographs.WHITE + 1)
    table = radiographs.grey_tables()[module]
    if hidden == "the grey values":
        table = radiographs.WHITE * (np.digitize(greys, radiographs.EDGES) == module)

    def band(images: NDArray) -> NDArray:
        box = chest(images.shape[-1])
        shown = {"the chest": ~box, "all but the chest": box}.get(hidden, True)
        return (table.astype(np.float32).take(images) * shown)[..., None]

    return band


@cache
def frozen_backbone(simulated: bool, size: int, cut: str) -> keras.Model:
    from ifkit.models.modular.network import backbone

    return backbone(size, cut, common.weights(simulated))


@lru_cache(maxsize=3)
def images(simulated: bool, size: int, copy: int) -> NDArray[np.uint8]:
    """Return the paper's images themselves as copy 0, and augmented as any other."""
    stack = radiographs.prepare(common.paper_images(simulated)[0].images, size)
    augment = radiographs.Augmentation()
    return augment(stack, np.random.default_rng(copy)) if copy else stack


def features(
    simulated: bool, size: int, cut: str, module: int, hidden: str, copy: int
) -> NDArray[np.float32]:
    """Return the features of one band of one copy of each image."""
    from ifkit.models.modular.network import in_batches

    body, stack = frozen_backbone(simulated, size, cut), images(simulated, size, copy)
    band = seen_by(module, hidden)
    if simulated:
        return in_batches(body, stack, band)
    path = _place(stack, band, cut, body.dtype_policy.name)
    if not path.exists():
        found = in_batches(body, stack, band)
        with replacing(path) as draft:
            np.save(draft, found)
    return np.load(path)


def _place(stack: NDArray, band: Callable, cut: str, precision: str) -> Path:
    """Name a file after all that its features depend on."""
    # What a band does to every grey value at every place tells it from another.
    probe = np.arange(256, dtype=np.uint8)[:, None, None] + np.zeros_like(stack[0])
    key = joblib.hash([stack, band(probe), cut, precision, pretrained.REVISION])
    return platformdirs.user_cache_path("ifkit") / "features" / f"{key}.npy"
