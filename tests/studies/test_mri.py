from dataclasses import replace

import numpy as np
import pytest

from ifkit import datasets, metrics, models, volumes
from ifkit.datasets import Scan
from ifkit.models.segmentation.oasis import SHIPPED
from ifkit.studies import STUDIES, read_record, run_study
from ifkit.studies.mri import ablation, common, hesitation


def test_the_slice_split_deals_each_slice_once_and_mixes_subjects():
    numbers = np.arange(704).reshape(22, 32, 1, 1)
    scans = [Scan(str(i), stack, stack) for i, stack in enumerate(numbers)]
    training, test = ablation.split_slices(scans, seed=0)
    kept, held = (np.concatenate([s.image for s in side]) for side in (training, test))
    assert (len(kept), len(held)) == (564, 140)
    assert sorted([*kept.flat, *held.flat]) == list(range(704))
    assert all(np.array_equal(scan.image, scan.labels) for scan in training + test)
    assert len({s.subject for s in training} & {s.subject for s in test}) > 18


def test_each_subject_counts_alike_whatever_its_size():
    big, small = np.tile([1, 2, 3], 100), np.array([1, 2, 3])
    scans = [Scan("big", big, big), Scan("small", small, small)]
    row = common.tissue_scores(scans, [big, np.array([1, 3, 3])])
    found = [row[name] for name in ("dice_csf", "dice_gm", "dice_wm", "iou_wm", "dice")]
    assert found == pytest.approx([1, 1 / 2, 5 / 6, 3 / 4, 7 / 9])


def test_setting_aside_the_most_doubted():
    wrong = np.arange(100) < 10
    left = hesitation.errors_left(wrong.astype(float), wrong)
    assert left[:4] == pytest.approx([0.1, 5 / 95, 0, 0])
    assert hesitation.errors_left(1.0 - wrong, wrong)[-1] == pytest.approx(0.2)


def test_doubts_of_a_pair():
    found = hesitation.doubts(np.array([[0.3, 0.3], [0.3, 0.3]]), pairs=True)
    assert found == pytest.approx(
        {"entropy": np.log(2), "top_share": 0.5, "hesitation": 0.4}
    )


def test_the_full_grid_differs_in_size_alone():
    study = STUDIES["mri-ablation"]
    assert [run | ablation.FULL for run in study.runs] == list(study.full_runs)
    assert len(study.runs) == 2 * 2 * 10 * 3


@pytest.mark.slow
def test_a_run_at_full_size_trains(tmp_path):
    run = STUDIES["mri-ablation"].full_runs[4] | {"steps": 1, "batch_size": 1}
    study = replace(STUDIES["mri-ablation"], toy_runs=[run])
    assert run_study(study, tmp_path, toy=True).parameters[0] > 31_000_000


@pytest.mark.parametrize("name", [n for n in STUDIES if n.startswith("mri-")])
def test_each_score_on_ibsr_names_its_copy(name):
    record = read_record(name).reindex(columns=["dataset", "source"])
    sources = record.source[record.dataset == "ibsr"]
    assert len(sources) or STUDIES[name].dataset == "simulated"
    assert all("IBSR18-brain-tissue-segmentation" in source for source in sources)


def test_the_shipped_model_is_small_and_finds_tissue_in_a_simulated_brain():
    assert len(SHIPPED.read_bytes()) < 3_000_000
    scan = datasets.simulated_brains(1, 1).unseen[0]
    volume = volumes.prepare_oasis(scan.image, scan.image > 0)
    labels = models.segment_volume(models.oasis_unet(), volume).argmax(axis=-1)
    assert metrics.dice(scan.labels, labels, 4)[2:].min() > 0.8
