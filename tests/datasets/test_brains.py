import hashlib
import shutil
from dataclasses import replace
from itertools import product

import nibabel
import numpy as np
import pytest
from PIL import Image
from scipy import stats

from ifkit import datasets
from ifkit.datasets import downloads, ibsr_volumes, oasis_slices


def subjects(scans):
    return [scan.subject for scan in scans]


def test_a_simulated_voxel_is_the_mix_that_its_fractions_name():
    scan = datasets.simulated_brains(1, 1, noise=0, bias=0).training[0]
    shares, grey = scan.fractions.reshape(-1, 4), scan.image.ravel()
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=1e-6)
    brightness = np.linalg.lstsq(shares, grey)[0]
    assert np.abs(shares @ brightness - grey).max() < 1
    assert (np.diff(brightness) > 30).all()
    assert np.array_equal(scan.labels.ravel(), shares.argmax(axis=1))
    assert 0.1 < np.mean(shares.max(axis=1)[grey > 0] < 1) < 0.5


def test_the_noise_is_rician_and_the_bias_within_its_limit():
    clean, noisy, biased = (
        datasets.simulated_brains(1, 1, noise, bias).unseen[0]
        for noise, bias in [(0, 0), (0.25, 0), (0, 0.3)]
    )
    csf, white = (clean.fractions[..., tissue] == 1 for tissue in (1, 3))
    rice = stats.rice(clean.image[csf][0] / 45, scale=45)
    assert stats.kstest(noisy.image[csf], rice.cdf).statistic < 0.02
    field = np.log(biased.image[white] / clean.image[white])
    assert 0.05 < np.abs(field).max() < 0.31


def test_subjects_differ_and_stay_on_their_side():
    brains = datasets.oasis()
    inner = brains.for_validation()
    assert not brains.real
    assert "simulated" in brains.source
    assert len({scan.labels.tobytes() for scan in brains.training + brains.unseen}) == 8
    assert sorted(subjects(inner.training + inner.unseen)) == subjects(brains.training)
    assert len(inner.unseen) == 2
    alone = datasets.simulated_brains(1, 1).unseen[0]
    assert np.array_equal(alone.image, brains.unseen[0].image)
    assert alone.cropped().image.sum() == alone.image.sum()
    assert alone.cropped().fractions.size < alone.fractions.size


def test_the_outline_never_comes_from_the_scan_s_own_labels():
    brains = datasets.simulated_brains(2, 1)
    first, scan = brains.training[0], replace(brains.unseen[0], labels=None)
    assert np.array_equal(brains.outline(scan), scan.image > 0)
    alike = replace(brains, training=[first, first])
    assert np.array_equal(alike.outline(scan), first.labels > 0)


def test_the_oasis_checksums_hold_the_paper_s_704_slices():
    images = [file for file in downloads.registry("oasis") if "case" in file]
    last = oasis_slices.LAST_TRAINING_SUBJECT
    assert sum(file.split("_")[1] <= last for file in images) == 704
    assert len(downloads.registry("oasis", small=True)) == 8 * 32 * 2
    url = downloads.SOURCES["oasis"].url("labels/seg_001_slice_0.nii.png")
    assert url.endswith("_data/keras_png_slices_seg_train/seg_001_slice_0.nii.png")


def test_the_holdout_has_52_other_subjects_and_each_file_s_own_address():
    files = downloads.registry("oasis_holdout")
    found = {file.split("_")[1] for file in files}
    last = oasis_slices.LAST_VALIDATION_SUBJECT
    assert (len(files), len(found)) == (52 * 32 * 2, 52)
    assert sum(subject > last for subject in found) == 17
    assert found.isdisjoint(file.split("_")[1] for file in downloads.registry("oasis"))
    urls = downloads._urls("oasis_holdout", None)
    assert "_data/keras_png_slices_validate/" in urls["images/case_440_slice_0.nii.png"]
    assert "_data/keras_png_slices_seg_test/" in urls["labels/seg_441_slice_0.nii.png"]
    assert not downloads.registry("oasis_holdout", small=True)


def test_the_holdout_needs_both_sets_and_keeps_three_sides_apart(
    data_folder, monkeypatch
):
    lines = {"oasis": [], "oasis_holdout": []}
    monkeypatch.setattr(downloads, "_lines", lines.get)
    monkeypatch.setattr(oasis_slices, "SLICES", 1)

    def place(name, *subjects):
        for subject, kind in product(subjects, ["images/case", "labels/seg"]):
            path = data_folder / name / (file := f"{kind}_{subject}_slice_0.nii.png")
            path.parent.mkdir(parents=True, exist_ok=True)
            Image.new("L", (3, 2), 85).save(path)
            lines[name].append([file, hashlib.sha256(path.read_bytes()).hexdigest()])

    place("oasis", "023", "025")
    assert datasets.oasis().real
    with pytest.raises(FileNotFoundError, match="ifkit fetch oasis oasis_holdout"):
        datasets.oasis_holdout()
    place("oasis_holdout", "440", "441")
    brains = datasets.oasis_holdout()
    sides = brains.training, brains.validation, brains.unseen
    assert list(map(subjects, sides)) == [["023"], ["440"], ["441"]]
    inner = brains.for_validation()
    assert (subjects(inner.training), subjects(inner.unseen)) == (["023"], ["440"])
    shutil.rmtree(data_folder / "oasis")
    with pytest.raises(FileNotFoundError, match="ifkit fetch oasis oasis_holdout"):
        datasets.oasis_holdout()


@pytest.fixture
def copy(data_folder):
    """Made-up volumes under IBSR's names."""
    for subject in ibsr_volumes.TRAINING + ibsr_volumes.UNSEEN:
        folder = data_folder / "ibsr" / "deep" / subject
        folder.mkdir(parents=True)
        voxels = np.arange(120, dtype=np.int16).reshape(4, 5, 6, 1) + int(subject)
        for suffix, values in [("", voxels), ("_seg", (voxels % 4).astype("f"))]:
            volume = nibabel.Nifti1Image(values, np.eye(4))
            volume.to_filename(folder / f"IBSR_{subject}{suffix}.nii.gz")
    return data_folder / "ibsr"


def test_ibsr_gives_coronal_slices_by_subject(copy):
    (copy / "SOURCE.txt").write_text("a test\n")
    brains = datasets.ibsr()
    scan = brains.unseen[0]
    assert subjects(brains.unseen) == ["11", "12", "13", "14", "17"]
    assert (scan.image.shape, scan.image[1, 0, 0]) == ((5, 4, 6), 6 + 11)
    assert np.array_equal(scan.labels, scan.image % 4)
    assert brains.source == "IBSR18, from a test"


def test_ibsr_refusals(copy):
    before, labels = ibsr_volumes.checksum(), copy / "deep/03/IBSR_03_seg.nii.gz"
    shifted = np.eye(4) + 5 * np.eye(4, k=3)
    nibabel.Nifti1Image(np.zeros((4, 5, 6), "f"), shifted).to_filename(labels)
    assert ibsr_volumes.checksum() != before
    with pytest.raises(ValueError, match=r"IBSR_03_seg.* does not line up"):
        datasets.ibsr()
    twin = shutil.copy(labels, copy)
    with pytest.raises(ValueError, match="keep one"):
        datasets.ibsr()
    (copy / twin).unlink()
    labels.unlink()
    with pytest.raises(FileNotFoundError, match=r"IBSR_03_seg\.nii\.gz is not under"):
        datasets.ibsr(copy)
