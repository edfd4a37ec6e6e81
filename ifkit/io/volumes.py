"""NIfTI and Analyze volumes, in one orientation."""

from pathlib import Path

import nibabel
import numpy as np
from nibabel import orientations
from numpy.typing import ArrayLike, NDArray

from ifkit._base.files import reading, replacing
from ifkit._base.validation import class_labels

MAX_VOXELS = 1024**3
CANONICAL = orientations.axcodes2ornt("RAS")


def read_volume(path: Path | str) -> nibabel.Nifti1Image:
    """Return a volume with three axes, turned to run right, forward and up.

    So one head gives one array, whatever orientation it was saved in. It reads
    NIfTI and Analyze, up to 1024³ voxels.
    """
    with reading(path, "a volume") as file:
        volume = nibabel.as_closest_canonical(_open(file))
        voxels = np.asarray(volume.dataobj)
        return nibabel.Nifti1Image(voxels, volume.affine, volume.header)


def read_labelled_volume(
    image: Path | str, labels: Path | str, n_classes: int
) -> tuple[NDArray, NDArray]:
    """Return the voxels of a volume and of its labels, which must lie on one grid."""
    scan, outlined = read_volume(image), read_volume(labels)
    fault = None
    if scan.shape != outlined.shape:
        fault = f"their shapes are {outlined.shape} and {scan.shape}"
    elif not np.allclose(scan.affine, outlined.affine, atol=0.01):
        fault = "their voxels lie at different places in space"
    if fault:
        raise ValueError(f"{labels} does not line up with {image}: {fault}")
    voxels = np.asarray(outlined.dataobj)
    # Labels that were saved with a scale factor come back a little off.
    nearest = np.rint(voxels) if voxels.dtype.kind == "f" else voxels
    voxels = nearest if np.allclose(voxels, nearest, atol=0.02) else voxels
    return np.asarray(scan.dataobj), class_labels(str(labels), voxels, n_classes)


def write_volume(voxels: ArrayLike, path: Path | str, like: Path | str) -> None:
    """Save an array of the shape of `read_volume(like)` as NIfTI that overlays it.

    It is turned back to that file's own orientation, so they match voxel for voxel.
    """
    with reading(like, "a volume") as file:
        original = _open(file)
    if not str(path).lower().endswith((".nii", ".nii.gz")):
        raise ValueError(f"{path} must end in .nii or .nii.gz")
    if Path(path).expanduser().resolve() == file.resolve():
        raise ValueError(f"{path} is the original, which would be lost")
    values, own = np.asarray(voxels), nibabel.io_orientation(original.affine)
    shape = tuple(np.take(original.shape, own[:, 0].argsort()).tolist())
    if values.shape != shape:
        raise ValueError(f"voxels must have the shape {shape}, got {values.shape}")
    values = values.astype(np.uint8) if values.dtype == bool else values
    back = orientations.ornt_transform(CANONICAL, own)
    turned = nibabel.apply_orientation(values, back)
    volume = nibabel.Nifti1Image(turned, original.affine, dtype=values.dtype)
    if isinstance(original, nibabel.Nifti1Pair):  # viewers differ in which they read
        volume.set_qform(*original.get_qform(coded=True))
        volume.set_sform(*original.get_sform(coded=True))
        volume.header.set_xyzt_units(*original.header.get_xyzt_units())
    with replacing(path) as draft:
        volume.to_filename(draft)


def _open(path: Path) -> nibabel.Nifti1Image:
    """Read the header, and leave the voxels on disk."""
    volume = nibabel.load(path)
    shape = getattr(volume, "shape", ())
    if len(shape) < 3 or any(size != 1 for size in shape[3:]):
        raise ValueError(f"its shape is {shape}, and one volume has three axes")
    if np.prod(shape, dtype=float) > MAX_VOXELS:
        raise ValueError(f"its shape is {shape}, over the limit of 1024³ voxels")
    return nibabel.squeeze_image(volume)
