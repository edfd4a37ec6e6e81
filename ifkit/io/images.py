"""Pictures and radiographs, as grey values in which more is brighter."""

import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from ifkit._base.files import reading

MAX_PIXELS = 8192**2
FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP")
DICOM_SUFFIXES = (".dcm", ".dicom")
SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", *DICOM_SUFFIXES)
LUMA = (0.299, 0.587, 0.114)  # Pillow's weights of red, green and blue
PHOTOMETRIC, WHITE_IS_ZERO = 262, 0  # a TIFF tag, and one of its values


def read_image(path: Path | str) -> NDArray:
    """Return a picture's grey values as (height, width), in 16 bits if it has them.

    It reads PNG, JPEG, TIFF and DICOM, up to 8192² pixels. Colour becomes grey, and
    a file that stores white as 0 is turned round, so bone is always bright.
    """
    with reading(path, "an image") as file:
        return _read_dicom(file) if _is_dicom(file) else _read_picture(file)


def is_image(path: Path) -> bool:
    """Whether a file is meant as an image. Hidden files, like macOS's `._`, are not."""
    if path.name.startswith(".") or path.name == "DICOMDIR" or not path.is_file():
        return False
    return path.suffix.lower() in SUFFIXES or _is_dicom(path)


def _is_dicom(path: Path) -> bool:
    if path.suffix.lower() in SUFFIXES:
        return path.suffix.lower() in DICOM_SUFFIXES
    from pydicom.misc import is_dicom

    return is_dicom(path)


def _read_picture(path: Path) -> NDArray:
    too_large = Image.DecompressionBombWarning  # our own limit is lower
    with (
        warnings.catch_warnings(action="ignore", category=too_large),
        Image.open(path, formats=FORMATS) as picture,
    ):
        # A camera's JPEG may hold a preview as a second frame.
        frames = 1 if picture.format == "MPO" else getattr(picture, "n_frames", 1)
        _require_one_image(picture.height, picture.width, frames)
        deep = picture.mode.startswith(("I", "F"))
        if not deep and any(";16" in str(tile.args) for tile in picture.tile):
            import imagecodecs  # Pillow would drop the lower 8 bits of each colour

            return _grey(imagecodecs.imread(path, str(picture.format).lower()))
        inverted = getattr(picture, "tag_v2", {}).get(PHOTOMETRIC) == WHITE_IS_ZERO
        upright = ImageOps.exif_transpose(picture)
        if not deep:
            return np.array(upright.convert("L"))
        grey = np.asarray(upright)
        grey = grey.astype(grey.dtype.newbyteorder("="))
        return ~grey if inverted else grey


def _read_dicom(path: Path) -> NDArray:
    import pydicom
    from pydicom import pixels

    header = pydicom.dcmread(path, stop_before_pixels=True)
    if "Rows" not in header:
        raise ValueError("it is a DICOM file without an image, such as a report")
    _require_one_image(header.Rows, header.Columns, header.get("NumberOfFrames") or 1)
    values = pixels.pixel_array(path)
    if header.PhotometricInterpretation == "PALETTE COLOR":
        values = pixels.apply_color_lut(values, header)
    if values.ndim == 3:
        return _grey(values)
    if header.PhotometricInterpretation == "MONOCHROME1":
        signed = header.PixelRepresentation == 1
        values = (-1 if signed else 2**header.BitsStored - 1) - values
    rescaled = pixels.apply_modality_lut(values, header)
    return values if np.array_equal(rescaled, values) else rescaled


def _grey(colours: NDArray) -> NDArray:
    if colours.shape[-1] == 2:  # grey, and its opacity
        return colours[..., 0]
    return np.rint(colours[..., :3] @ np.array(LUMA)).astype(colours.dtype)


def _require_one_image(height: int, width: int, frames: int) -> None:
    if frames > 1:
        raise ValueError(f"it holds {frames} frames: save the one you want by itself")
    if height * width > MAX_PIXELS:
        raise ValueError(f"it is {height} × {width}, over the limit of 8192² pixels")
