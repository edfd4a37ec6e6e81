"""Radiographs as a network takes them: one size, in bands of grey, and varied."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ifkit._base.arrays import Tensor, namespace
from ifkit._base.extras import needs_extra
from ifkit._base.validation import choose, count, finite, require_numbers

with needs_extra("data"):
    from PIL import Image, ImageFilter

SIZE = 299
EDGES = (87, 168)
WHITE = 255


def prepare(images: Iterable[ArrayLike], size: int = SIZE) -> NDArray[np.uint8]:
    """Return grey images of any sizes as one 8-bit stack (images, size, size).

    Whole numbers keep their top 8 bits, of the 8, 10, 12, 14 or 16 that their largest
    needs, and floats from 0 to 1 are scaled by 255. So one picture gives the same bands
    at any depth. Any other image is stretched, from its darkest pixel to its brightest.

    >>> prepare([np.eye(40), np.zeros((500, 400), np.uint8)]).shape
    (2, 299, 299)
    """
    shape = (count("size", size), size)
    if isinstance(images, np.ndarray) and images.shape[3:] == (1,):
        images = images[..., 0]
    stack = [
        np.asarray(_picture(image, index).resize(shape, Image.Resampling.BICUBIC))
        for index, image in enumerate(images)
    ]
    if not stack:
        raise ValueError("there are no images")
    return np.stack(stack)


def bands(
    images: Tensor, edges: Sequence[float] = EDGES, outside: str = "black"
) -> Tensor:
    """Split grey values (..., 1), from 0 to 255, into (..., bands).

    Each edge is the first value of the next band. With `outside="black"` a pixel
    keeps its value in its own band and is 0 in the others. With `"window"` each
    band is stretched from black to white: what is darker is 0, and brighter, 255.

    >>> bands(np.array([[86], [87], [200]]))
    array([[ 86.,   0.,   0.],
           [  0.,  87.,   0.],
           [  0.,   0., 200.]], dtype=float32)
    """
    split = choose("outside", outside, {"black": _on_black, "window": _windows})
    limits = np.array([0, *band_edges(edges), WHITE + 1], np.float32)
    xp = namespace(images)
    if xp is np:
        images = np.asarray(images, np.float32)
    require_grey(tuple(images.shape))
    return split(images, xp.array(limits[:-1]), xp.array(limits[1:]))


def grey_tables(edges: Sequence[float] = EDGES, outside: str = "black") -> NDArray:
    """What each band makes of each 8-bit value, and last what the whole image does."""
    greys = np.arange(WHITE + 1, dtype=np.float32)
    return np.vstack([bands(greys[:, None], edges, outside).T, greys])


def require_grey(shape: tuple[int | None, ...]) -> None:
    """Refuse a shape that does not end in one channel."""
    if shape[-1:] != (1,):
        raise ValueError(
            f"bands are made of grey values of shape (..., 1), got {shape}: "
            "add the last axis with images[..., None]"
        )


def band_edges(edges: Sequence[float]) -> tuple[float, ...]:
    """Return the edges, if they rise and lie among the grey values."""
    values = finite("edges", edges)
    if values.ndim != 1 or (np.diff([0, *values, WHITE + 1]) < 1).any():
        raise ValueError(
            f"edges must list grey values from 1 to 255, each 1 or more above the "
            f"last, such as {EDGES}: got {edges}"
        )
    return tuple(values.tolist())


@dataclass(frozen=True)
class Augmentation:
    """Random changes to training images. Each field is the most that one may do.

    The first three are the paper's, at strengths of our choice: `rotation` in
    degrees, and `scaling` and `brightness` as shares. `shift` is a share of the
    side, `stretch` scales the width alone, `gamma` bends the grey scale,
    `sharpness` takes away or adds that share of the finest detail, and `mirror` is
    the chance that left and right are swapped. `zoom` cuts that share off the side
    and enlarges the rest. Unlike `scaling`, it never shrinks a picture.

    >>> Augmentation()(np.zeros((2, 8, 8), np.uint8), np.random.default_rng(0)).shape
    (2, 8, 8)
    """

    rotation: float = 10
    scaling: float = 0.1
    brightness: float = 0.1
    shift: float = 0
    stretch: float = 0
    gamma: float = 0
    sharpness: float = 0
    mirror: float = 0
    zoom: float = 0

    def __post_init__(self) -> None:
        require_numbers(self)
        for name, value in vars(self).items():
            finite(name, value, 0, 180 if name == "rotation" else 1)

    def __call__(self, images: NDArray, rng: np.random.Generator) -> NDArray[np.uint8]:
        """Return one changed copy of each image of a stack from `prepare`."""
        if images.ndim != 3 or images.dtype != np.uint8:
            raise ValueError(
                "images must be an 8-bit stack, as `prepare` makes: got "
                f"{images.dtype} of shape {images.shape}"
            )
        return np.stack([self._relit(self._moved(image, rng), rng) for image in images])

    def _moved(self, image: NDArray, rng: np.random.Generator) -> Image.Image:
        angle = np.radians(rng.uniform(-self.rotation, self.rotation))
        turn = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
        side = -1 if rng.random() < self.mirror else 1
        scales = _factor(self.scaling, rng) * np.array(
            [side * _factor(self.stretch, rng), 1]
        )
        # Pillow asks where each pixel of the result comes from.
        matrix, size = turn / scales, np.array(image.shape[::-1])
        centre = size * (0.5 + rng.uniform(-self.shift, self.shift, 2))
        if self.zoom:
            cut = rng.uniform(0, self.zoom)
            matrix *= 1 - cut
            centre += size * rng.uniform(-cut, cut, 2) / 2
        affine = np.column_stack([matrix, centre - matrix @ size / 2]).ravel().tolist()
        picture = Image.fromarray(image)
        return picture.transform(
            picture.size, Image.Transform.AFFINE, affine, Image.Resampling.BICUBIC
        )

    def _relit(self, picture: Image.Image, rng: np.random.Generator) -> NDArray:
        if self.sharpness:
            detail = 1 + rng.uniform(-self.sharpness, self.sharpness)
            picture = Image.blend(
                picture.filter(ImageFilter.GaussianBlur(1)), picture, detail
            )
        curve = np.linspace(0, 1, WHITE + 1) ** _factor(self.gamma, rng)
        greys = np.rint(WHITE * np.minimum(curve * _factor(self.brightness, rng), 1))
        return greys.astype(np.uint8).take(np.asarray(picture))


def _factor(most: float, rng: np.random.Generator) -> float:
    """Draw from 1 / (1 + most) to 1 + most, as often below 1 as above."""
    return (1 + most) ** rng.uniform(-1, 1)


def _picture(image: ArrayLike, index: int) -> Image.Image:
    grey = np.asarray(image)
    if grey.ndim != 2 or not grey.size:
        raise ValueError(
            f"image {index} must have shape (height, width), got {grey.shape}: "
            "give a list or a stack of grey images, and a single one as [image]"
        )
    if grey.dtype != np.uint8:
        grey = _in_8_bits(finite(f"image {index}", grey))
    return Image.fromarray(grey)


def _in_8_bits(values: NDArray) -> NDArray[np.uint8]:
    low, high = values.min(), values.max()
    if low >= 0 and high <= 1:
        return np.rint(WHITE * values).astype(np.uint8)
    if low >= 0 and high < 2**16 and np.array_equal(values, np.rint(values)):
        bits = next(depth for depth in range(8, 17, 2) if high < 2**depth)
        return (values.astype(np.uint16) >> (bits - 8)).astype(np.uint8)
    return np.rint((values - low) * (WHITE / (high - low or 1))).astype(np.uint8)


def _on_black(images: Tensor, low: Tensor, high: Tensor) -> Tensor:
    return namespace(images).where((images >= low) & (images < high), images, 0)


def _windows(images: Tensor, low: Tensor, high: Tensor) -> Tensor:
    xp = namespace(images)
    span = xp.maximum(high - 1 - low, 1)
    return xp.clip((images - low) * (WHITE / span), 0, WHITE)
