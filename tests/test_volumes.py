import nibabel
import numpy as np
import pytest
from scipy import ndimage

from ifkit import io, metrics
from ifkit.volumes import (
    View,
    as_axial,
    cluster_file,
    foreground,
    from_axial,
    level_slices,
    prepare_oasis,
    resample,
    resample_labels,
    scale_slices,
    standardize,
)

RNG = np.random.default_rng(0)
HEAD = np.pad(RNG.uniform(20, 200, (8, 20, 30)), [(0,), (5,), (5,)])
# A ball of white matter in grey matter in CSF, around a ventricle.
RADIUS = np.linalg.norm(np.mgrid[-8:8, -40:40, -44:44], axis=0)
TISSUE = np.array([1, 3, 2, 1, 0])[np.digitize(RADIUS, [9, 22, 29, 32])]
BRAIN = (np.array([0, 50, 120, 180])[TISSUE] + RNG.normal(0, 4, TISSUE.shape)) * (
    TISSUE > 0
)


def rician(volume, sigma):
    real, imaginary = np.random.default_rng(1).normal(0, sigma, (2, *volume.shape))
    return np.hypot(volume + real, imaginary)


def framed_in_zeros(volume):
    return np.pad(volume[:, 3:-3, 3:-3], [(0,), (3,), (3,)])


def z_scored(volume, where=...):
    return (volume - volume[where].mean()) / volume[where].std()


FORMS = {
    "z-scored": z_scored(BRAIN),
    "rescaled": BRAIN / 100 - 1,
    "plus one": BRAIN + 1,
    "NaN outside": np.where(TISSUE, BRAIN, np.nan),
    "masked outside": np.ma.array(np.where(TISSUE, BRAIN, 999), mask=TISSUE == 0),
    "faint noise": rician(BRAIN, 0.5),
    "noise": rician(BRAIN, 5),
    "noise in 8 bits": rician(BRAIN, 1).astype(np.uint8),
    "Gaussian noise": BRAIN + RNG.normal(0, 4, BRAIN.shape),
    "noise, then padded": framed_in_zeros(rician(BRAIN, 3)),
    "z-scored, then padded": framed_in_zeros(z_scored(BRAIN)),
    "splines": ndimage.shift(BRAIN, (0, 0.05, 0.05), order=3),
    "splines, rounded": ndimage.shift(BRAIN, (0, 0.05, 0.05), order=3).round(),
    "stray voxels": np.where(
        (RADIUS > 35) & (RNG.random(BRAIN.shape) < 1e-3), 90, BRAIN
    ),
}


def tissue_levels(standard):
    return [standard[tissue == TISSUE].mean() for tissue in range(4)]


@pytest.mark.parametrize("form", FORMS)
def test_a_head_is_found_and_scaled_alike_in_any_form(form):
    assert metrics.dice(TISSUE > 0, foreground(FORMS[form]), 2)[1] > 0.995
    expected = tissue_levels(standardize(BRAIN))
    assert tissue_levels(standardize(FORMS[form])) == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("form", ["z-scored", "rescaled", "NaN outside", "noise"])
def test_black_is_the_grey_of_the_air(form):
    found, expected = (standardize(v, from_black=True) for v in (FORMS[form], BRAIN))
    assert tissue_levels(found) == pytest.approx(tissue_levels(expected), abs=0.05)


def test_a_brain_that_was_z_scored_within_its_mask():
    volume = z_scored(BRAIN, TISSUE > 0) * (TISSUE > 0)
    np.testing.assert_allclose(standardize(volume), standardize(BRAIN), atol=1e-5)
    with pytest.raises(ValueError, match="black is unknown"):
        standardize(volume, from_black=True)


def test_dark_tissue_is_not_taken_for_air():
    assert np.array_equal(foreground(BRAIN), TISSUE > 0)
    t2 = np.array([0, 400, 110, 70])[TISSUE]
    assert np.array_equal(foreground(t2), TISSUE > 0)
    assert foreground(BRAIN[:, 28:52, 32:56]).all()  # cut from within the brain
    black_ventricle = rician(BRAIN * (RADIUS >= 9), 3)
    assert foreground(black_ventricle)[RADIUS < 9].all()


def test_a_given_mask_is_the_head_and_masked_values_are_refused_elsewhere():
    assert np.array_equal(standardize(BRAIN, head=RADIUS < 25) > -2, RADIUS < 25)
    with pytest.raises(ValueError, match="and its mask"):
        standardize(BRAIN, head=RADIUS[0] < 25)
    for call in scale_slices, level_slices, lambda volume: resample(volume, [2]):
        with pytest.raises(ValueError, match="masked value"):
            call(FORMS["masked outside"])


def test_resampling_interpolates_upward_and_averages_downward():
    small = RNG.random((4, 6, 9))
    zoomed = ndimage.zoom(small, (2, 1.5, 1), order=1, grid_mode=True, mode="nearest")
    np.testing.assert_allclose(resample(small, (8, 9, 9)), zoomed, atol=1e-6)
    means = small.repeat(2, axis=2).reshape(2, 2, 2, 3, 2, 9).mean(axis=(1, 3, 5))
    np.testing.assert_allclose(resample(small, (2, 2, 2)), means, atol=1e-6)
    assert np.unique(resample(np.full((7, 7, 7), 0.1), (3, 11, 5))).size == 1


def test_resampled_labels_keep_their_codes():
    codes = np.array([0, 10, 150, 250], np.uint8)[TISSUE[:4]]
    finer = resample_labels(codes, np.multiply(codes.shape, 2))
    assert np.array_equal(np.unique(finer), np.unique(codes))
    assert np.mean(resample_labels(finer, codes.shape) == codes) > 0.999


def save(path, volume):
    slices = from_axial(np.asarray(volume, np.float32))[::-1]
    nibabel.Nifti1Image(slices, np.diag([-1.0, 1, 1, 1])).to_filename(path)
    return path


def read(path):
    return as_axial(io.read_volume(path).get_fdata())


@pytest.mark.parametrize("form", ["z-scored", "noise", "NaN outside"])
def test_c_means_from_file_to_file(form, tmp_path):
    volume = FORMS[form].copy()
    volume[8, 40, 60] = 1e5  # a vessel
    saved = cluster_file(save(tmp_path / "scan.v2.nii", volume), tmp_path)
    assert saved["clusters"].name == "scan.v2_clusters.nii.gz"
    assert metrics.dice(TISSUE, read(saved["clusters"]), 4).min() > 0.98
    assert np.median(read(saved["membership"])[TISSUE > 0]) > 0.9
    with pytest.raises(FileExistsError, match="overwrite=True"):
        cluster_file(tmp_path / "scan.v2.nii", tmp_path)


def test_c_means_needs_a_mask_for_a_head_with_its_skull(tmp_path):
    head = save(
        tmp_path / "head.nii", BRAIN + 200 * (abs(RADIUS - 37) < 2) + (RADIUS < 37)
    )
    with pytest.raises(ValueError, match=r"head\.nii seems to have a skull"):
        cluster_file(head, tmp_path)
    saved = cluster_file(head, tmp_path, mask=save(tmp_path / "mask.nii", TISSUE > 0))
    assert metrics.dice(TISSUE, read(saved["clusters"]), 4).min() > 0.99
    with pytest.raises(ValueError, match="does not line up"):
        cluster_file(
            head, tmp_path / "other", mask=save(tmp_path / "mask.nii", TISSUE[1:])
        )


def test_standardize_ignores_scale_offset_frame_and_outliers():
    expected = standardize(HEAD)
    other = np.pad(np.where(HEAD > 0, 6 * HEAD + 40, 0), 3)
    other[5, 15, 15] = 1e6
    found = standardize(other)[3:-3, 3:-3, 3:-3]
    assert np.mean(np.abs(found - expected) < 0.01) > 0.999
    assert np.quantile(expected[HEAD > 0], [0.5, 0.9]) == pytest.approx(
        [0, 0.5], abs=0.02
    )
    assert (expected[HEAD == 0] == -2).all()


def test_from_black_only_the_bright_end_counts():
    found, bright = standardize(HEAD, from_black=True), np.quantile(HEAD[HEAD > 0], 0.9)
    expected = np.interp(HEAD, [0, 2 * bright], [-1, 2])
    np.testing.assert_allclose(found[HEAD > 0], expected[HEAD > 0], atol=0.01)


@pytest.mark.parametrize("flat", [0, 0.1, 7])
def test_a_volume_with_no_contrast_is_refused(flat):
    with pytest.raises(ValueError, match="no contrast"):
        standardize(np.full((4, 4, 4), flat))


def test_the_outline_alone_says_what_is_empty():
    outline = np.zeros(HEAD.shape, bool)
    outline[:, 2:20, 10:30] = True  # it takes in some black, and leaves out some grey
    assert np.array_equal(prepare_oasis(HEAD, outline) > -2, outline)
    with pytest.raises(ValueError, match="and the outline"):
        prepare_oasis(HEAD, outline[0])


def test_level_slices_undoes_known_scales():
    same = np.repeat(HEAD[:1], 8, axis=0) * RNG.normal(1, 0.03, HEAD.shape)
    scales = np.r_[1, RNG.uniform(0.7, 1.3, 7)][:, None, None]
    np.testing.assert_allclose(level_slices(same * scales), same, rtol=0.02)


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_view_s_channels(axis, mirrored):
    view = View(HEAD, axis, reach=1, mirrored=mirrored)
    whole = view[:, :, :]
    assert whole.shape == view.shape
    assert np.array_equal(view[2:3, 1:6, 3:7], whole[2:3, 1:6, 3:7])
    assert np.array_equal(whole[1:, ..., 0], whole[:-1, ..., 1])
    assert np.array_equal(whole[-1, ..., 2], whole[-1, ..., 1])
    # The coordinates name the very voxel that the middle channel shows.
    index = (64 * whole[..., 3:] + (np.array(HEAD.shape) - 1) / 2).round().astype(int)
    np.testing.assert_allclose(HEAD[*np.moveaxis(index, -1, 0)], whole[..., 1], 1e-6)
