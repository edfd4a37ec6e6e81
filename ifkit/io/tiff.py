"""TIFF images, in any layout, depth and orientation."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tifffile import COMPRESSION, PHOTOMETRIC, TiffFile, TiffPage

from ifkit.io.greys import from_shares, luminance, require_one_image, upright

JPEGS = (COMPRESSION.JPEG, COMPRESSION.OJPEG)


def read_tiff(path: Path) -> NDArray:
    """Return the one full-size picture of a file, whatever previews go with it."""
    with TiffFile(path) as file:
        pages = [page.aspage() for page in file.pages]
        full = [page for page in pages if not (page.is_reduced or page.is_mask)]
        if not (full := full or pages):
            raise ValueError("it holds no picture")
        page = full[0]
        require_one_image(
            page.imagelength, page.imagewidth, len(full) * page.imagedepth
        )
        # Samples lie in separate planes or side by side, so one of their axes is 1.
        planes = page.asarray(squeeze=False)[:, 0]
        samples = np.moveaxis(planes, 0, -1).reshape(*planes.shape[1:3], -1)
        return upright(_grey(samples, page), page.tags.valueof("Orientation", 1))


def _grey(samples: NDArray, page: TiffPage) -> NDArray:
    bits, kind = page.bitspersample, page.photometric
    if kind == PHOTOMETRIC.PALETTE and page.colormap is not None:
        return (luminance(page.colormap.T) >> 8).astype(np.uint8)[samples[..., 0] * 1]
    if bits < 8 * samples.itemsize:  # packed, as 1, 4 or 12 bits are
        samples = from_shares(samples / np.float32(2**bits - 1), bits)
    match kind:
        case PHOTOMETRIC.YCBCR if page.compression in JPEGS:  # decoded to RGB
            return luminance(samples)
        case PHOTOMETRIC.MINISBLACK | PHOTOMETRIC.YCBCR | PHOTOMETRIC.CIELAB:
            return samples[..., 0]
        case PHOTOMETRIC.MINISWHITE:
            return _inverted(samples[..., 0])
        case PHOTOMETRIC.RGB:
            return luminance(samples)
        case PHOTOMETRIC.SEPARATED if samples.dtype.kind == "u":  # CMYK
            paper = 1 - samples[..., 3] / np.iinfo(samples.dtype).max
            return np.rint(luminance(~samples) * paper).astype(samples.dtype)
    raise ValueError(f"its colours are stored as {kind!r}: save it as grey or RGB")


def _inverted(grey: NDArray) -> NDArray:
    return 1 - grey if grey.dtype.kind == "f" else ~grey
