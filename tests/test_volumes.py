import numpy as np
import pytest

from ifkit.models.segmentation.patches import Patches
from ifkit.volumes import View, level_slices, prepare_oasis, standardize

RNG = np.random.default_rng(0)
HEAD = np.pad(RNG.uniform(20, 200, (8, 20, 30)), [(0,), (5,), (5,)])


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


def test_patches_match_their_labels_and_find_a_rare_tissue():
    labels = np.zeros((4, 200, 200), np.uint8)
    labels[:, 20:180, 20:180], labels[2, 100:104, 100:104] = 1, 2
    x, y = Patches([labels[..., None] * 10.0], [labels], 16, RNG).draw(400)
    assert x.shape == (400, 16, 16, 1)
    assert np.array_equal(x[..., 0], y * 10)
    assert 0.35 < np.mean(y.max(axis=(1, 2)) == 2) < 0.55
