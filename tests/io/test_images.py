from itertools import permutations

import imagecodecs
import nibabel
import numpy as np
import pydicom
import pytest
from PIL import Image

from ifkit.io import is_image, read_image, read_volume, write_volume

VOXELS = np.arange(120, dtype=np.int16).reshape(4, 5, 6)


def save(path, voxels, affine=None):
    nibabel.Nifti1Image(voxels, np.eye(4) if affine is None else affine).to_filename(
        path
    )
    return path


def test_a_fourth_axis_of_one_is_dropped_and_a_longer_one_refused(tmp_path):
    volume = read_volume(save(tmp_path / "one.nii.gz", VOXELS[..., None]))
    assert np.array_equal(volume.dataobj, VOXELS)
    with pytest.raises(ValueError, match=r"two\.nii.*\(4, 5, 6, 2\)"):
        read_volume(save(tmp_path / "two.nii", np.stack([VOXELS] * 2, axis=-1)))


def test_two_orientations_give_one_array(tmp_path):
    # Stored as (up, left, forward): voxel (i, j, k) lies at (3 − j, k, i).
    turned = np.flip(VOXELS, 0).transpose(2, 0, 1)
    affine = np.array([[0, -1, 0, 3], [0, 0, 1, 0], [1, 0, 0, 0], [0, 0, 0, 1.0]])
    volume = read_volume(save(tmp_path / "turned.nii", turned, affine))
    assert np.array_equal(volume.get_fdata(), VOXELS)
    assert np.array_equal(volume.affine, np.eye(4))


def test_a_file_s_scale_factor_is_applied_once(tmp_path):
    stored = nibabel.Nifti1Image(VOXELS / 7, np.eye(4))
    stored.set_data_dtype(np.int16)
    stored.to_filename(tmp_path / "scaled.nii")
    read_volume(tmp_path / "scaled.nii").to_filename(tmp_path / "again.nii")
    found = read_volume(tmp_path / "again.nii").get_fdata()
    np.testing.assert_allclose(found, VOXELS / 7, atol=1e-3)


def test_a_volume_over_the_limit_is_refused_before_it_is_read(tmp_path):
    header = nibabel.Nifti1Header()
    header.set_data_shape((2000, 2000, 2000))
    (tmp_path / "vast.nii").write_bytes(header.binaryblock + bytes(4))
    with pytest.raises(ValueError, match="over the limit"):
        read_volume(tmp_path / "vast.nii")


def test_sixteen_bits_stay_apart(tmp_path):
    values = np.array([[0, 255, 256, 4095, 65535]], np.uint16)
    Image.fromarray(values).save(tmp_path / "deep.png")
    assert np.array_equal(read_image(tmp_path / "deep.png"), values)


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P"])
def test_grey_saved_in_any_mode_reads_alike(mode, tmp_path):
    values = np.array([[0, 85, 170, 255]], np.uint8)
    Image.fromarray(values).convert(mode).save(tmp_path / "grey.png")
    assert np.array_equal(read_image(tmp_path / "grey.png"), values)


@pytest.mark.parametrize("read", [read_image, read_volume])
def test_a_broken_file_is_named(read, tmp_path):
    whole = save(tmp_path / "whole.nii.gz", VOXELS).read_bytes()
    for content in (b"not a scan", whole[:-30], whole[:40] + bytes(len(whole))):
        (tmp_path / "broken.nii.gz").write_bytes(content)
        with pytest.raises(ValueError, match=r"could not read .*broken"):
            read(tmp_path / "broken.nii.gz")
    with pytest.raises(FileNotFoundError, match="absent"):
        read(tmp_path / "absent.nii")


def test_analyze_reads_like_nifti(tmp_path):
    affine = np.diag([-1.0, 1, 1, 1])
    nibabel.AnalyzeImage(VOXELS[::-1], affine).to_filename(tmp_path / "old.hdr")
    for name in ("old.hdr", "old.img"):
        assert np.array_equal(read_volume(tmp_path / name).dataobj, VOXELS)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_written_volume_has_its_original_s_grid(order, tmp_path):
    affine = np.diag([-2.0, 1, 3, 1])[:, [*order, 3]]
    original = save(tmp_path / "scan.nii", VOXELS[..., None], affine)
    write_volume(
        np.asarray(read_volume(original).dataobj), tmp_path / "copy.nii.gz", original
    )
    copy = nibabel.load(tmp_path / "copy.nii.gz")
    assert np.array_equal(copy.dataobj, VOXELS)
    assert np.array_equal(copy.affine, affine)
    with pytest.raises(ValueError, match="would be lost"):
        write_volume(VOXELS, original, original)


DEEP = np.array([[0, 255, 256], [1000, 4094, 4095]], np.uint16)


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("kind", ["png", "tiff"])
def test_sixteen_bits_of_colour_stay_apart(kind, channels, tmp_path):
    options = {"photometric": "rgb"} if kind == "tiff" else {}
    imagecodecs.imwrite(tmp_path / f"x.{kind}", np.dstack([DEEP] * channels), **options)
    assert np.array_equal(read_image(tmp_path / f"x.{kind}"), DEEP)


@pytest.mark.parametrize("values", [DEEP, DEEP.astype(np.uint8)])
def test_a_tiff_in_which_white_is_zero(values, tmp_path):
    imagecodecs.imwrite(tmp_path / "x.tiff", ~values, photometric="miniswhite")
    assert np.array_equal(read_image(tmp_path / "x.tiff"), values)


def dicom(path, values, photometric, bits=12, **fields):
    data = pydicom.Dataset()
    data.SOPClassUID = pydicom.uid.SecondaryCaptureImageStorage
    data.set_pixel_data(values, photometric, bits)
    data.update(fields)
    data.save_as(path, enforce_file_format=True)
    return path


def test_both_kinds_of_monochrome_dicom_give_one_array(tmp_path):
    usual = dicom(tmp_path / "a.DCM", DEEP, "MONOCHROME2")
    inverted = dicom(tmp_path / "IM0001", 4095 - DEEP, "MONOCHROME1")
    colour = dicom(tmp_path / "c.dcm", np.dstack([DEEP] * 3), "RGB")
    scale = {"RescaleSlope": 1, "RescaleIntercept": -10}
    shifted = dicom(tmp_path / "d.dcm", DEEP + 10, "MONOCHROME2", 16, **scale)
    for path in (usual, inverted, colour, shifted):
        assert is_image(path)
        assert np.array_equal(read_image(path), DEEP)


def test_films_and_vast_images_are_refused(tmp_path):
    with pytest.raises(ValueError, match=r"film\.dcm.*2 frames"):
        read_image(dicom(tmp_path / "film.dcm", np.stack([DEEP] * 2), "MONOCHROME2"))
    Image.new("1", (10_000, 10_000)).save(tmp_path / "vast.png")
    claims = dicom(
        tmp_path / "vast.dcm", DEEP, "MONOCHROME2", Rows=60_000, Columns=60_000
    )
    for path in (tmp_path / "vast.png", claims):
        with pytest.raises(ValueError, match="over the limit"):
            read_image(path)
