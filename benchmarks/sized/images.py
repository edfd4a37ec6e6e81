"""Functions of images and volumes, and their files."""

from pathlib import Path

import nibabel
import numpy as np
from PIL import Image

from benchmarks.sized import Calls, rng
from ifkit import datasets, io, metrics, radiographs, volumes


def on_images(times: int, folder: Path) -> Calls:
    volume = rng.integers(1, 256, (8 * times, 128, 128), np.uint8)
    labels, shares = volume // 64, np.full((*volume.shape, 4), 0.25, np.float32)
    scan, picture = folder / "scans/a.nii.gz", folder / "picture.png"
    scan.parent.mkdir()
    nibabel.Nifti1Image(volume, np.eye(4)).to_filename(scan)
    Image.fromarray(volume.reshape(-1, 128)).save(picture)
    chests = datasets.simulated_chests(40 * times, 1).training
    nibabel.Nifti1Image(labels, np.eye(4)).to_filename(folder / "scans/a_seg.nii.gz")
    for name, image in zip(
        np.resize(["normal", "ill"], len(chests)), chests.images, strict=True
    ):
        (folder / "xrays" / name).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(
            folder / "xrays" / name / f"{rng.integers(2**60)}.png"
        )
    return {
        "metrics.accuracy": lambda: metrics.accuracy(labels, labels, 4),
        "volumes.standardize": lambda: volumes.standardize(volume),
        "metrics.soft_dice": lambda: metrics.soft_dice(labels, shares),
        "volumes.scale_slices": lambda: volumes.scale_slices(volume),
        "volumes.prepare_oasis": lambda: volumes.prepare_oasis(volume, volume > 9),
        "radiographs.prepare": lambda: radiographs.prepare(volume),
        "radiographs.bands": lambda: radiographs.bands(volume[..., None]),
        "Augmentation": lambda: radiographs.Augmentation()(volume, rng),
        "Radiographs.split": lambda: chests[:].split(folds=3),
        "simulated_chests": lambda: datasets.simulated_chests(10 * times, 1),
        "io.read_image": lambda: io.read_image(picture),
        "io.read_volume": lambda: io.read_volume(scan),
        "io.write_volume": lambda: io.write_volume(volume, folder / "out.nii.gz", scan),
        "radiograph_folder": lambda: datasets.radiograph_folder(
            folder / "xrays", "normal", None
        ),
        "scan_folder": lambda: datasets.scan_folder(scan.parent, 4),
        "simulated_brains": lambda: datasets.simulated_brains(times, times),
    }
