"""Take from a radiograph what tells more of the camera than of the child."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps

from ifkit.datasets import Radiographs


def view(chests: Radiographs, margin: float, equalise: bool) -> Radiographs:
    """Cut a share off each edge, and perhaps spread the grey values evenly."""
    side = chests.images.shape[1]
    kept = slice(round(margin * side), side - round(margin * side))
    images = chests.images[:, kept, kept]
    if equalise:
        images = np.stack([ImageOps.equalize(Image.fromarray(x)) for x in images])
    return replace(chests, images=images)
