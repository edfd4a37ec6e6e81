"""A reader's folders, from the files to the saved answers."""

import shutil

import keras
import nibabel
import numpy as np
import pytest
from PIL import Image

from ifkit import datasets, io, models, plots, volumes


@pytest.fixture
def xrays(tmp_path):
    names = [
        "Normal/p1_a.PNG",
        "Normal/ward/P1_b.jpg",
        "<b>bad/p2_a.tif",
        "=x/p3_a.png",
    ]
    for grey, name in enumerate(names):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("L", (30 + grey, 20), 50 * grey).save(tmp_path / name)
    for name in ("Normal/Thumbs.db", "Normal/._p1_a.PNG", "top.png", ".cache/a.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("not an image")
    return tmp_path


def test_a_folder_of_images(xrays):
    found = datasets.radiograph_folder(xrays, "normal", "[^_]+", size=8)
    assert found.classes == ["Normal", "<b>bad", "=x"]
    assert found.radiographs.diagnoses.tolist() == [1, 2, 0, 0]
    assert found.radiographs.patients.tolist() == ["p2", "p3", "p1", "p1"]
    assert found.radiographs.images[:, 4, 4].tolist() == [100, 150, 0, 50]
    assert "other files skipped: 4" in repr(found)
    with pytest.raises(ValueError, match="subfolder of images named 'healthy'"):
        datasets.radiograph_folder(xrays, "healthy", None)
    with pytest.raises(ValueError, match="finds no patient in"):
        datasets.radiograph_folder(xrays, "normal", "child")
    for pattern, message in {
        ".+": "a patient of its own",
        "folder": "not in a patient",
    }.items():
        with pytest.raises(ValueError, match=message):
            datasets.radiograph_folder(xrays, "normal", pattern)
    (xrays / "Normal/p9_cut.png").write_bytes(b"\x89PNG")
    with pytest.raises(ValueError, match=r"could not read .*p9_cut"):
        datasets.radiograph_folder(xrays, "normal", None)


def test_names_stay_text_in_a_figure():
    name = '<a href="x">$1$</a>'
    chart = plots.chart([plots.bars([name], [1], name)], name, name)
    pictures = {name: plots.label_picture([[0, 1]], ["none", name])}
    for figure in (chart, plots.slider(lambda _: plots.gallery(pictures), [name], "")):
        text = repr(figure.to_dict())
        assert "&lt;a href" in text
        assert "<a href" not in text and "$" not in text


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
