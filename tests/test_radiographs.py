"""Preparing, banding and augmenting radiographs, and the data set of them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from ifkit import datasets
from ifkit.datasets import downloads
from ifkit.radiographs import Augmentation, bands, prepare

GREYS = np.arange(256)[:, None]
NOTHING = Augmentation(0, 0, 0)


def test_the_paper_s_bands_part_the_grey_values():
    split = bands(GREYS)
    seen = [np.flatnonzero(band)[[0, -1]].tolist() for band in split.T]
    assert seen == [[1, 86], [87, 167], [168, 255]]
    assert np.array_equal(split.sum(axis=1), GREYS[:, 0])
    assert np.array_equal(bands(GREYS, []), GREYS)


def test_a_window_stretches_its_band():
    for band, ends in zip(bands(GREYS, outside="window").T, [(0, 86), (87, 167)]):  # noqa: B905
        assert band == pytest.approx(np.interp(GREYS[:, 0], ends, [0, 255]), abs=1e-4)


@pytest.mark.parametrize(
    "edges", [(168, 87), (87, 87), (0, 87), (256,), (1 / 3, 2 / 3)]
)
def test_bad_edges(edges):
    with pytest.raises(ValueError, match="edges must list grey values"):
        bands(GREYS, edges)


def test_one_picture_in_any_depth_is_prepared_alike():
    image = np.random.default_rng(0).integers(30, 200, (40, 60), np.uint8)
    deep = image.astype(np.uint16)
    stack = prepare([image, deep * 257, image / 255, image * 1.0, image.tolist()])
    assert stack.shape == (5, 299, 299)
    assert np.array_equal(prepare(iter([deep * 16, image]), bits=12), stack[:2])
    assert (stack == stack[0]).all()
    assert np.array_equal(prepare(image[None, ..., None]), stack[:1])
    assert prepare([[[-5, 15], [0, 15]]], 2).tolist() == [[[0, 255], [64, 255]]]


@pytest.mark.parametrize(
    ("images", "message"),
    [
        (np.zeros((9, 9)), r"single one as \[image\]"),
        ([np.zeros((9, 9, 3))], "image 0 must have shape"),
        ([np.eye(2), np.full((2, 2), np.nan)], "image 1 must be finite"),
        ([], "no images"),
        (iter([]), "no images"),
        ([np.ma.masked_equal(np.eye(2), 1)], "image 0 has masked pixels"),
        ([np.uint16([[0, 200]])], "reaches only 200.* bits=12"),
        ([[[0, 4095]]], "reaches only 4095"),
    ],
)
def test_what_cannot_be_prepared(images, message):
    with pytest.raises(ValueError, match=message):
        prepare(images)


def test_the_grey_scale_does_not_jump_with_the_brightest_pixel():
    for bits, peak in [(12, 1023), (14, 4095), (16, 16383), (None, 32767)]:
        dim, bright = prepare(np.uint16([[[peak - 5]], [[peak + 5]]]), 1, bits=bits)
        assert dim + 1 == bright == 256 * (peak + 1) / 2 ** (bits or 16)
    with pytest.raises(ValueError, match="4096, which is too much for bits=12"):
        prepare([[[4096]]], bits=12)


def spots(augmentation):
    """Where a spot 30 pixels right of the centre lands, and how bright it is."""
    image = np.zeros((101, 121), np.uint8)
    image[46:55, 86:95] = 100
    copies = augmentation(np.stack([image] * 200), np.random.default_rng(0))
    rows, columns = np.array([ndimage.center_of_mass(copy) for copy in copies]).T
    return columns - 60 + 1j * (rows - 50), copies.max(axis=(1, 2))


def test_each_change_reaches_its_limit_and_does_nothing_else():
    places, greys = spots(NOTHING)
    assert (places == 30).all() and (greys == 100).all()
    places, _ = spots(replace(NOTHING, rotation=20))
    assert np.abs(places) == pytest.approx(30, abs=0.2)
    assert np.abs(np.angle(places, deg=True)).max() == pytest.approx(20, abs=0.5)
    places, _ = spots(replace(NOTHING, scaling=0.25))
    assert (places.real.min(), places.real.max()) == pytest.approx((24, 37.5), abs=0.3)
    places, greys = spots(replace(NOTHING, brightness=0.25))
    assert (places == 30).all() and (greys.min(), greys.max()) == (80, 125)
    places, _ = spots(replace(NOTHING, mirror=0.5))
    assert set(places) == {30, -30}


def test_zooming_enlarges_and_never_looks_past_the_edge():
    zoom, rng = replace(NOTHING, zoom=0.5), np.random.default_rng(0)
    ramp = np.tile(np.arange(50, 250, dtype=np.uint8), (200, 200, 1))
    copies = zoom(ramp, rng)
    assert copies.min() >= 50
    share_seen = np.ptp(copies, axis=(1, 2)) / 199
    assert (share_seen.min(), share_seen.max()) == pytest.approx((0.5, 1), abs=0.02)


def test_splits_keep_patients_and_duplicates_on_one_side():
    chests = datasets.simulated_chests(300, 1).training
    chests.images[200::5] = chests.images[:100:5]  # under other patients' names
    drawn, rest = chests.sample(250)
    splits = [drawn.split(index) for index in range(5)]
    assert (len(drawn), len(rest)) == (250, 50)
    for parts in [(drawn, rest), *splits]:
        for key in (lambda p: p.patients, lambda p: [x.tobytes() for x in p.images]):
            sides = [set(key(part)) for part in parts]
            assert sum(map(len, sides)) == len(set().union(*sides))
    for split in splits:
        assert [len(part) for part in split] == pytest.approx([200, 25, 25], abs=5)
    held_out = [name for split in splits for part in split[1:] for name in part.names]
    assert sorted(held_out) == sorted(drawn.names)
    assert set(drawn.split(seed=1).test.names) != set(splits[0].test.names)


def test_the_registry_is_the_official_split():
    sides = [file.split("/")[0] for file in downloads.registry("chest_xray")]
    assert (sides.count("train"), sides.count("test")) == (5216, 624)
    assert "simulated" in datasets.chest_xray().source
