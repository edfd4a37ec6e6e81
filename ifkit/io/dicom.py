"""DICOM images, through the standard's grey-scale pipeline (PS3.3, section C.11)."""

from pathlib import Path

import numpy as np
import pydicom
from numpy.typing import NDArray
from pydicom import Dataset, pixels, uid

from ifkit._base.arrays import Floats
from ifkit._base.files import reading
from ifkit.io.greys import from_shares, luminance, require_one_image

# A file with no header of its own is told apart by (implicit VR, little endian).
SYNTAXES = {
    (True, True): uid.ImplicitVRLittleEndian,
    (False, True): uid.ExplicitVRLittleEndian,
    (False, False): uid.ExplicitVRBigEndian,
}


def patient_id(path: Path) -> str:
    """Return the Patient ID, which is empty if the file has none."""
    with reading(path, "DICOM"):
        return str(_header(path).get("PatientID") or "").strip()


def is_document(path: Path) -> bool:
    """Whether the file says that it is a report, an index or the like."""
    header = _header(path)
    kind = header.get("SOPClassUID") or header.file_meta.get("MediaStorageSOPClassUID")
    says_so = kind and not kind.is_private and "Image" not in kind.name
    return bool(says_so) and "Rows" not in header


def read_dicom(path: Path) -> NDArray:
    """Return the picture as a viewer shows it."""
    header = _header(path)
    if "Rows" not in header:
        raise ValueError("it holds no DICOM image: it may be a report, or cut short")
    require_one_image(header.Rows, header.Columns, header.get("NumberOfFrames") or 1)
    data = pydicom.dcmread(path, force=True)
    if "TransferSyntaxUID" not in data.file_meta:
        data.file_meta.TransferSyntaxUID = SYNTAXES[data.original_encoding]  # type: ignore[index]
    stored, bits = data.pixel_array, data.BitsStored
    if data.PhotometricInterpretation == "PALETTE COLOR":
        stored = pixels.apply_color_lut(stored, data)
        bits = 8 * stored.itemsize
    if stored.ndim == 3:
        return from_shares(luminance(stored) / (2**bits - 1), bits)
    if stored.itemsize > 2:
        raise ValueError(f"it has {8 * stored.itemsize} bits, over the limit of 16")
    # Each value goes through the pipeline once, however many pixels have it.
    codes = stored.view(stored.dtype.str.replace("i", "u"))
    occurs = np.zeros(256**stored.itemsize, bool)
    occurs[codes] = True
    levels = np.flatnonzero(occurs).astype(stored.dtype).astype(int)
    table = np.zeros(len(occurs))
    table[occurs] = _displayed(levels, data)
    return from_shares(table, bits)[codes]


def _header(path: Path) -> Dataset:
    return pydicom.dcmread(path, stop_before_pixels=True, force=True)


def _displayed(stored: NDArray, data: Dataset) -> Floats:
    """Return each stored value's share of white."""
    for name in ("RescaleSlope", "RescaleIntercept", "VOILUTFunction"):
        if data.get(name) in (None, ""):  # pydicom would compute with an empty field
            data.pop(name, None)
    padding = _is_padding(stored, data)
    shares = _windowed(pixels.apply_modality_lut(stored, data), padding, data)
    # Both fields describe the same inversion, so a file with both is inverted once.
    shape = data.get("PresentationLUTShape")
    if data.PhotometricInterpretation == "MONOCHROME1" or shape == "INVERSE":
        shares = 1 - shares
    return np.where(padding, 0, shares)


def _windowed(values: NDArray, padding: NDArray, data: Dataset) -> Floats:
    """Apply the first table of values of interest, else the first window, else none."""
    if tables := data.get("VOILUTSequence"):
        entries, first, bits = tables[0].LUTDescriptor
        # pydicom would count the entries of an 8-bit table in 8 bits.
        tables[0].LUTDescriptor = [entries, first, 16]
        return pixels.apply_voi(np.rint(values).astype(int), data) / (2**bits - 1)
    widths = np.ravel(data.get("WindowWidth") or 0)
    if widths[0] > 0 and data.get("WindowCenter") is not None:
        black, white = pixels.apply_windowing(np.array([-np.inf, np.inf]), data)
        with np.errstate(over="ignore"):  # far out on a sigmoid
            values = pixels.apply_windowing(values, data)
    else:
        black, white = _range_without_window(values[~padding], data)
    return (values - black) / (white - black)


def _range_without_window(picture: NDArray, data: Dataset) -> Floats:
    """The least and the most that the stated depth can give, after rescaling."""
    if tables := data.get("ModalityLUTSequence"):
        return np.array([0.0, 2 ** tables[0].LUTDescriptor[2] - 1])
    # 16 is the container's size, and is written for shallower pictures too.
    if data.BitsStored == 16 and picture.size and np.ptp(picture):
        return np.array([picture.min(), picture.max()], float)
    levels = 2**data.BitsStored
    ends = np.array([0.0, levels - 1]) - data.PixelRepresentation * levels / 2
    return np.sort(pixels.apply_modality_lut(ends, data))


def _is_padding(stored: NDArray, data: Dataset) -> NDArray[np.bool_]:
    names = "PixelPaddingValue", "PixelPaddingRangeLimit"
    stated = [data.get(name) for name in names if data.get(name) is not None]
    if not stated:
        return np.zeros(stored.shape, bool)
    # Some writers give a negative value as its unsigned twin.
    ends = np.array(stated).astype(np.int16 if data.PixelRepresentation else np.uint16)
    return (ends.min() <= stored) & (stored <= ends.max())
