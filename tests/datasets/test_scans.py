"""A reader's folder of volumes, from the files to the saved answers."""

import json
import shutil
import tracemalloc
from dataclasses import replace

import keras
import nibabel
import numpy as np
import pytest
from scipy import ndimage

from ifkit import datasets, io, metrics, models, volumes
from ifkit.models.segmentation import volume_segmenter
from tests.support import FIXTURES

CLASSES = {0: "outside", 10: "left", 40: "right", 300: "core"}


def ball(mm, frame=48):
    """A bright core in a shell, whose left and right halves are labelled apart."""
    sides = np.broadcast_to(mm, 3)
    axes = ((np.arange(round(frame / s)) + 0.5) * s - frame / 2 for s in sides)
    up, right, forward = np.ix_(*axes)
    radius = np.sqrt(up**2 + right**2 + forward**2)
    labels = np.select([radius < 11, radius < 20], [300, np.where(right < 0, 10, 40)])
    noise = np.random.default_rng(0).normal(0, 4, labels.shape)
    image = (np.where(labels == 300, 200, 100) + noise) * (labels > 0)
    return image, labels.astype(np.int16)


def save(path, slices, mm=1):
    """Stored from right to left."""
    up, right, forward = np.broadcast_to(mm, 3)
    path.parent.mkdir(parents=True, exist_ok=True)
    affine = np.diag([-right, forward, up, 1.0])
    nibabel.Nifti1Image(volumes.from_axial(slices)[::-1], affine).to_filename(path)
    return path


def read(path):
    return volumes.as_axial(np.asarray(io.read_volume(path).dataobj))


def worst_dice(truth, found):
    return np.nanmin(metrics.dice(truth, found, 301))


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


def test_a_folder_of_mixed_voxel_sizes_comes_out_in_one(tmp_path):
    for name, mm in {"a": 1, "b": 2, "c": (4, 2, 2)}.items():
        for ending, slices in zip(["", "_seg"], ball(mm), strict=True):
            save(tmp_path / f"{name}{ending}.nii", slices, mm)
    image, labels = ball(2)
    for scan in datasets.scan_folder(tmp_path):
        assert scan.voxel_mm == (2, 2, 2)
        assert worst_dice(labels, scan.labels) > 0.85
        assert np.mean(abs(scan.image - image) < 20) > 0.9
    finer = datasets.scan_folder(tmp_path, voxel_mm=1.5)
    assert {scan.image.shape for scan in finer} == {(32, 32, 32)}
    with pytest.raises(ValueError, match=r"a\.nii.*to 0\.01 × .*over the limit"):
        datasets.scan_folder(tmp_path, voxel_mm=0.01)


def test_every_file_of_a_folder_is_accounted_for(tmp_path):
    (image, labels), root = ball(8), tmp_path / "root"
    save(root / "imagesTr/a.nii", image)
    save(root / "labelsTr/a.nii.gz", labels)
    save(tmp_path / "elsewhere/b.nii", image)
    save(tmp_path / "elsewhere/b_label.nii", labels)
    (root / "linked").symlink_to(tmp_path / "elsewhere")
    for name, slices in {"c.hdr": image, "c_seg.hdr": labels}.items():
        nibabel.Nifti1Pair(slices, np.eye(4)).to_filename(root / name)
    (root / "notes.txt").touch()
    found = datasets.scan_folder(root)
    assert [scan.subject for scan in found] == ["c", "imagesTr/a", "linked/b"]
    assert found.skipped == ["notes.txt"]
    for name, words in {"d.nrrd": "save it as NIfTI", "d.img": "no .hdr"}.items():
        (root / name).touch()
        with pytest.raises(ValueError, match=words):
            datasets.scan_folder(root)
        (root / name).unlink()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Trained at 2 mm, and read back from its file."""
    keras.utils.set_random_seed(0)
    model = models.unet(4, width=8, depth=1, channels=4, pairs=True)
    scan = datasets.MeasuredScan("ball", *ball(2), voxel_mm=(2, 2, 2))
    models.train_on_scans(
        model, [scan], CLASSES, steps=280, patch=12, learning_rate=0.02
    )
    model.save(path := tmp_path_factory.mktemp("model") / "model.keras")
    return keras.saving.load_model(path, compile=False)


def test_a_segmented_file_overlays_its_original(model, tmp_path):
    image, labels = ball(2)
    original = save(tmp_path / "ball.nii.gz", image, 2)
    saved = models.segment_file(model, original, tmp_path / "out")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        models.segment_file(model, original, tmp_path / "out")
    standard, box, inner = models.read_card(model).prepare(image, 2)
    shares = models.segment_volume(model, standard)[inner][..., 0]
    expected = {
        "segmentation": np.take(list(CLASSES), shares.argmax(axis=-1)),
        "hesitation": 1 - shares.sum(-1),
    }
    for kind, path in saved.items():
        assert np.array_equal(nibabel.load(path).affine, nibabel.load(original).affine)
        np.testing.assert_allclose(read(path)[box], expected[kind], atol=1e-6)
    # Mirroring in training has not mixed up left and right.
    assert worst_dice(labels, read(saved["segmentation"])) > 0.95
    (comment,) = nibabel.load(saved["segmentation"]).header.extensions
    assert json.loads(comment.text)["labels"] == {str(k): v for k, v in CLASSES.items()}


@pytest.mark.parametrize("mm", [0.8, (3, 1, 1.5)])
def test_another_voxel_frame_and_scale_give_the_same_anatomy(model, mm, tmp_path):
    image, labels = (np.pad(x, [(0, 9), (30, 0), (2, 7)]) for x in ball(mm))
    noisy = image + np.random.default_rng(0).normal(0, 2, image.shape)
    path = save(tmp_path / "ball.nii", (noisy - noisy.mean()) / noisy.std(), mm)
    saved = models.segment_file(model, path, tmp_path)
    assert worst_dice(labels, read(saved["segmentation"])) > 0.88


def test_slabs_give_the_same_answer_in_bounded_memory(model, monkeypatch):
    image = ball(0.5, frame=42)[0].astype(np.float32)
    whole = models.segment_scan(model, image, 0.5)
    monkeypatch.setattr(volume_segmenter, "SLAB_VALUES", 1 << 19)
    tracemalloc.start()
    in_slabs = models.segment_scan(model, image, 0.5)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.mean(in_slabs.labels == whole.labels) > 0.9999
    np.testing.assert_allclose(in_slabs.hesitation, whole.hesitation, atol=1e-5)
    assert peak < 28 * image.size  # under 4 GB at the limit of 512³


def test_a_file_over_the_limit_is_refused_by_its_header(model, tmp_path):
    header = nibabel.Nifti1Header()
    header.set_data_shape((600, 600, 600))
    (vast := tmp_path / "vast.nii").write_bytes(header.binaryblock + bytes(4))
    with pytest.raises(ValueError, match="over the limit of 512³"):
        models.segment_file(model, vast, tmp_path)
    with pytest.raises(ValueError, match="over the limit of 512³"):
        volumes.cluster_file(vast, tmp_path)
    with pytest.raises(ValueError, match=r"voxels of 1000 × .* over the limit"):
        models.segment_file(model, save(tmp_path / "m.nii", ball(8)[0], 1000), tmp_path)


def test_refused_scans_leave_the_model_as_it_was(model):
    scan = datasets.MeasuredScan("ball", *ball(4), voxel_mm=(4, 4, 4))
    card, weights = models.read_card(model), model.get_weights()
    for given, classes, words in [
        (scan, ["a", "b"], "has 4 classes"),
        (scan, list("abcd"), "ball: it has the label 10"),
        (scan, "abcd", "must list names"),
        (scan, {1: "a", 2: "b", 3: "c", 4: "d"}, "label 0"),
        (scan.cropped(), None, "needs a voxel_mm"),
        (replace(scan, image=scan.image * 0), None, "no contrast"),
    ]:
        with pytest.raises(ValueError, match=words):
            models.train_on_scans(model, [given], classes)
    assert models.read_card(model) == card
    assert all(map(np.array_equal, model.get_weights(), weights, strict=True))


def test_a_model_that_cannot_know_what_to_do_refuses_a_file(model, tmp_path):
    path = save(tmp_path / "ball.nii", ball(2)[0], 2)
    copy = models.unet(4, width=8, depth=1, channels=4, pairs=True)
    with pytest.raises(ValueError, match="has not been trained"):
        models.segment_file(copy, path, tmp_path)
    copy.set_weights(model.get_weights())
    with pytest.raises(ValueError, match="how its scans were prepared"):
        models.segment_file(copy, path, tmp_path)
    models.write_card(copy, volumes.Card(scaling="median", head_voxels=(40, 40)))
    with pytest.raises(ValueError, match=r"0\.5 times as many voxels across"):
        models.segment_file(copy, path, tmp_path)
    assert list(tmp_path.iterdir()) == [path]


def test_a_model_in_format_1_segments_a_file_as_it_did(tmp_path):
    model = keras.saving.load_model(FIXTURES / "volume-unet-format-1.keras")
    voxels = np.pad(np.linspace(20, 200, 12).reshape(2, 3, 2), 1)
    nibabel.Nifti1Image(voxels, np.diag([2.0, 1, 3, 1])).to_filename(tmp_path / "a.nii")
    saved = models.segment_file(model, tmp_path / "a.nii", tmp_path)
    found = [nibabel.load(path).get_fdata().reshape(4, -1) for path in saved.values()]
    expected = np.loadtxt(FIXTURES / "volume-unet-format-1.txt")
    np.testing.assert_allclose(np.vstack(found), expected, atol=1e-5)
    scan = datasets.MeasuredScan("ball", *ball(4), voxel_mm=(4, 4, 4))
    with pytest.raises(ValueError, match=r"no layers\.CardHolder"):
        models.train_on_scans(model, [scan], CLASSES)


@pytest.fixture(scope="module")
def shipped():
    return models.oasis_unet()


@pytest.fixture(scope="module")
def slab():
    """Three slices of a simulated brain, taken to be 1 mm thick."""
    return read(datasets.example("scans") / "subject1.nii.gz")[4:7].astype(float)


def test_the_shipped_model_brings_its_own_scaling(shipped, slab, tmp_path):
    prepared = volumes.prepare_oasis(slab, slab > 0)
    expected = models.segment_volume(shipped, prepared).argmax(axis=-1)
    path = save(tmp_path / "z.nii", (slab - slab.mean()) / slab.std())
    found = read(models.segment_file(shipped, path, tmp_path)["segmentation"])
    assert metrics.dice(expected, found, 4).min() > 0.95
    with pytest.raises(ValueError, match=r"trained on volumes\.prepare_oasis"):
        models.segment_volume(shipped, volumes.standardize(slab))


def with_a_scalp(slab):
    slab = np.pad(slab, [(0,), (16,), (16,)])
    depth = ndimage.distance_transform_edt(slab == 0)
    return slab + 10 * (depth < 8) + 220 * (abs(depth - 10) <= 3)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda slab: slab.repeat(15, axis=0), "fills 45 slices"),
        (lambda slab: slab[:, ::2, ::2], "from ear to ear"),
        (lambda slab: slab.swapaxes(1, 2), "from ear to ear"),
        (lambda slab: slab * (np.arange(192) < [[[192]], [[192]], [[96]]]), "narrow"),
        (lambda slab: np.where(slab > 0, 260 - slab, 0), "no brighter than its cortex"),
        (with_a_scalp, "still has its skull"),
    ],
)
def test_the_shipped_model_refuses_other_scans(shipped, slab, change, words):
    other = change(slab)
    with pytest.raises(ValueError, match=words):
        models.segment_scan(shipped, other, 1)
    with pytest.raises(ValueError, match=words):
        models.segment_volume(shipped, volumes.prepare_oasis(other, other > 0))
