from itertools import permutations

import nibabel
import numpy as np
import pytest

from ifkit.io import read_labelled_volume, read_volume, write_volume
from ifkit.io.volumes import read_grid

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


def test_voxels_stay_as_read_when_their_file_changes(tmp_path):
    volume = read_volume(save(tmp_path / "a.nii", VOXELS))
    save(tmp_path / "a.nii", VOXELS + 1)
    assert np.array_equal(volume.dataobj, VOXELS)


@pytest.mark.parametrize("top", [1, 12, 100, 200])
def test_labels_that_were_saved_with_a_scale_factor(top, tmp_path):
    labels = np.arange(top + 1.0)[:, None, None] * np.ones((1, 2, 2))
    image, path = save(tmp_path / "a.nii", labels), tmp_path / "a_seg.nii"
    nibabel.Nifti1Image(labels, np.eye(4), dtype="uint8").to_filename(path)
    assert np.array_equal(read_labelled_volume(image, path, top + 1)[1], labels)
    nibabel.Nifti1Image(labels / top * 0.9, np.eye(4), dtype="uint8").to_filename(path)
    with pytest.raises(ValueError, match="probabilities"):
        read_labelled_volume(image, path, top + 1)


def with_fields(path, **fields):
    """Write a header as it stands, past nibabel's checks."""
    content = save(path, VOXELS, np.diag([-2.0, 1, 3, 1])).read_bytes()
    header = nibabel.Nifti1Header(content[:348])
    for name, value in fields.items():
        header[name] = value
    path.write_bytes(header.binaryblock + content[348:])
    return path


def assert_it_can_be_written(original, target):
    volume = read_volume(original)
    assert read_grid(original).shape == volume.shape
    answer = np.arange(np.prod(volume.shape)).reshape(volume.shape)
    write_volume(answer, target, original)
    assert np.array_equal(read_volume(target).dataobj, answer)
    ours, theirs = nibabel.load(target), nibabel.load(original)
    assert ours.shape == theirs.shape[:3]
    np.testing.assert_allclose(ours.affine, theirs.affine, atol=1e-4)
    assert read_grid(target).axial_mm == pytest.approx(read_grid(original).axial_mm)


@pytest.mark.parametrize(
    "fields",
    [
        {"xyzt_units": 130},
        {"xyzt_units": 7},
        {"xyzt_units": 3},
        {"qform_code": 1, "quatern_b": 0.9, "quatern_c": 0.9},
        {"qform_code": 1, "qoffset_x": 50},
        {"qform_code": 1, "sform_code": 0},
        {"qform_code": 0, "sform_code": 0},
        {"qform_code": 1, "pixdim": [0, 0, -1, 3, 0, 0, 0, 0]},
        {"srow_x": [-2, 0.4, 0.3, 9]},
        {"sform_code": 9},
    ],
    ids=str,
)
def test_a_scan_with_an_odd_header_can_have_its_answer_written(fields, tmp_path):
    original = with_fields(tmp_path / "a.nii", **fields)
    assert_it_can_be_written(original, tmp_path / "out.nii")


@pytest.mark.parametrize(
    ("kind", "name", "shape"),
    [
        (nibabel.Nifti2Image, "long.nii", (2, 40_000, 1)),
        (nibabel.Nifti1Pair, "pair.hdr", (4, 5, 6)),
        (nibabel.AnalyzeImage, "old.img", (4, 5, 6)),
        (nibabel.MGHImage, "surfer.mgz", (4, 5, 6)),
        (nibabel.Nifti1Image, "CAPITALS.NII.GZ", (4, 5, 1, 1, 1)),
    ],
)
def test_any_format_can_have_its_answer_written(kind, name, shape, tmp_path):
    kind(np.ones(shape, np.int16), np.diag([-2.0, 1, 3, 1])).to_filename(
        tmp_path / name
    )
    assert_it_can_be_written(tmp_path / name, tmp_path / "OUT.NII.GZ")


@pytest.mark.parametrize("kind", [bool, np.float16, np.int64, ">i2"])
def test_any_real_type_can_be_written(kind, tmp_path):
    write_volume(
        VOXELS.astype(kind), tmp_path / "b.nii", save(tmp_path / "a.nii", VOXELS)
    )
    assert np.array_equal(read_volume(tmp_path / "b.nii").dataobj, VOXELS.astype(kind))


@pytest.mark.parametrize(
    ("unit", "mm"), [(0, 1), (1, 1000), (2, 1), (3, 0.001), (130, 1)]
)
def test_the_size_of_a_voxel_is_in_millimetres(unit, mm, tmp_path):
    grid = read_grid(with_fields(tmp_path / "a.nii", xyzt_units=unit))
    assert grid.axial_mm == pytest.approx([3 * mm, 2 * mm, mm])


@pytest.mark.parametrize("row", [[0, 0, 0, 0], [np.nan, 0, 0, 0]])
def test_a_scan_with_no_place_in_space_is_refused_as_it_is_read(row, tmp_path):
    with pytest.raises(ValueError, match=r"a\.nii.*where the voxels lie"):
        read_volume(with_fields(tmp_path / "a.nii", srow_x=row))
