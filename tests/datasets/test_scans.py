"""A reader's folder of volumes, from the files to the saved answers."""

import shutil

import keras
import nibabel
import numpy as np
import pytest

from ifkit import datasets, io, models, volumes


@pytest.fixture
def scans(tmp_path):
    return shutil.copytree(datasets.example("scans"), tmp_path / "scans")


def test_a_folder_of_volumes(scans):
    (scans / "subject2_seg.nii.gz").rename(scans / "SUBJECT2-Mask.nii.gz")
    (scans / "._subject1.nii.gz").write_text("not a volume")
    found, brains = datasets.scan_folder(scans, 4), datasets.simulated_brains(4, 1)
    for scan, expected in zip(found, brains.training + brains.unseen, strict=True):
        assert np.array_equal(scan.image, expected.image)
        assert np.array_equal(scan.labels, expected.labels)
    with pytest.raises(ValueError, match=r"subject1_seg.*labels from 0 to 2"):
        datasets.scan_folder(scans, 3)
    labels = nibabel.load(scans / "subject3_seg.nii.gz")
    moved = nibabel.Nifti1Image(
        np.asarray(labels.dataobj), labels.affine + np.eye(4, k=3)
    )
    moved.to_filename(scans / "subject3_seg.nii.gz")
    with pytest.raises(ValueError, match=r"subject3_seg.* does not line up"):
        datasets.scan_folder(scans, 4)
    (scans / "subject3_seg.nii.gz").unlink()
    with pytest.raises(ValueError, match=r"subject3\.nii\.gz has no labels"):
        datasets.scan_folder(scans, 4)


def test_a_segmented_file_overlays_its_original(scans, tmp_path):
    keras.utils.set_random_seed(0)
    model = models.unet(4, width=2, depth=1, channels=4, pairs=True)
    original = scans / "subject1.nii.gz"
    saved = models.segment_file(model, original, tmp_path / "out")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        models.segment_file(model, original, tmp_path / "out")
    standard = volumes.standardize(datasets.scan_folder(scans, 4)[0].image)
    shares = models.segment_volume(model, standard)[..., 0]
    expected = {
        "segmentation": shares.argmax(axis=-1),
        "hesitation": 1 - shares.sum(-1),
    }
    for kind, path in saved.items():
        assert np.array_equal(nibabel.load(path).affine, nibabel.load(original).affine)
        found = volumes.as_axial(io.read_volume(path).get_fdata())
        np.testing.assert_allclose(found, expected[kind], atol=1e-6)
