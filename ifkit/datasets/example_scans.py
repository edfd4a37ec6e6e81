"""The folder of labelled volumes that `example("scans")` writes."""

from pathlib import Path

import nibabel
import numpy as np

from ifkit.datasets.phantom_brains import VOXEL_MM, simulated_brains
from ifkit.volumes import from_axial


def write_scans(path: Path) -> None:
    """Write five simulated brains and their labels into a new folder."""
    path.mkdir()
    brains = simulated_brains(4, 1)
    # Stored from right to left, as many scanners do.
    affine = np.diag([-VOXEL_MM[1], VOXEL_MM[2], VOXEL_MM[0], 1.0])
    for number, scan in enumerate(brains.training + brains.unseen, start=1):
        for ending, slices in {"": scan.image, "_seg": scan.labels}.items():
            volume = nibabel.Nifti1Image(from_axial(slices)[::-1], affine)
            volume.to_filename(path / f"subject{number}{ending}.nii.gz")
