"""What the readers of images share: one picture, upright, grey, and to scale."""

import numpy as np
from numpy.typing import NDArray

MAX_PIXELS = 8192**2
LUMA = np.array([0.299, 0.587, 0.114], np.float32)  # of red, green and blue
# For each orientation of TIFF and EXIF: whether to mirror, then quarter turns.
ORIENTATIONS = {
    2: (1, 0),
    3: (0, 2),
    4: (1, 2),
    5: (1, 1),
    6: (0, 3),
    7: (1, 3),
    8: (0, 1),
}


def require_one_image(height: int, width: int, frames: int) -> None:
    """Refuse a film or a vast picture, before its pixels are decoded."""
    if frames > 1:
        raise ValueError(f"it holds {frames} frames: save the one you want by itself")
    if height * width > MAX_PIXELS:
        raise ValueError(f"it is {height} × {width}, over the limit of 8192² pixels")


def luminance(colours: NDArray) -> NDArray:
    """Turn red, green and blue, (..., 3 or more), into grey of the same type."""
    red, green, blue = (colours[..., channel] for channel in range(3))
    # Written as a correction to green, so that a grey keeps its value exactly.
    grey = green.astype(np.result_type(green, LUMA))
    grey += LUMA[0] * (red - grey) + LUMA[2] * (blue - grey)
    return (grey if colours.dtype.kind == "f" else np.rint(grey)).astype(colours.dtype)


def upright(grey: NDArray, orientation: int) -> NDArray:
    """Turn a picture as its orientation tag says."""
    mirrored, turns = ORIENTATIONS.get(orientation, (0, 0))
    return np.ascontiguousarray(np.rot90(grey[:, ::-1] if mirrored else grey, turns))


def from_shares(shares: NDArray, bits: int) -> NDArray:
    """Return shares of white as 8-bit values if `bits` fit in those, else as floats."""
    shares = shares.clip(0, 1)
    return np.rint(255 * shares).astype(np.uint8) if bits <= 8 else shares.astype("f4")
