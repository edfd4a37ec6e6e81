from itertools import permutations

import nibabel
import numpy as np
import pytest

from ifkit.io import read_volume, write_volume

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


def test_a_broken_file_is_named(tmp_path):
    whole = save(tmp_path / "whole.nii.gz", VOXELS).read_bytes()
    for content in (b"not a scan", whole[:-30], whole[:40] + bytes(len(whole))):
        (tmp_path / "broken.nii.gz").write_bytes(content)
        with pytest.raises(ValueError, match=r"could not read .*broken"):
            read_volume(tmp_path / "broken.nii.gz")
    with pytest.raises(FileNotFoundError, match="absent"):
        read_volume(tmp_path / "absent.nii")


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
