import os
import shutil
import time
from concurrent.futures import BrokenExecutor
from dataclasses import replace

import numpy as np
import pytest
from distributed import LocalCluster
from scipy import stats

from ifkit.cli import main
from ifkit.datasets import downloads, ibsr_volumes
from ifkit.studies import (
    STUDIES,
    Study,
    paired_difference,
    read_record,
    records,
    run_study,
    runner,
    workers,
)
from ifkit.studies.ifdnn.one_input import subject_split
from tests.support import FIXTURES

SQUARES = Study(
    "squares",
    "",
    "simulated",
    lambda simulated, x: {"square": x * x},
    [{"x": x} for x in range(4)],
    [{"x": 9}],
)


@pytest.fixture
def own_book(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "PUBLISHED", tmp_path / "book" / "results")


@pytest.mark.parametrize("name", STUDIES)
def test_every_study_runs_at_toy_size(name, tmp_path):
    main(["study", name, "--toy", "--out", str(tmp_path)])
    rows = records.read(tmp_path / f"{name}-toy.csv")
    assert rows.run.nunique() == len(STUDIES[name].toy_runs)
    assert set(rows.columns) < set(read_record(name).columns)
    scores = rows.filter(regex="^validation_(?!curve)|^dice$|^rim_auc$")
    assert scores.size
    assert (scores > 0).all(axis=None)


@pytest.mark.parametrize("name", STUDIES)
def test_the_published_record_has_the_study_s_present_settings(name):
    study, record = STUDIES[name], read_record(name)
    data = {name: downloads.checksum(name) for name in downloads.SOURCES}
    data |= {"simulated": "simulated", "ibsr": read_record("mri-best").data[0]}
    keys = [runner._key(run, data[study.dataset_of(run)]) for run in study.runs]
    assert list(record.run.unique()) == keys
    assert record.commit.str.fullmatch("[0-9a-f]{12}").all()


@pytest.mark.usefixtures("own_book")
def test_a_killed_study_resumes(tmp_path):
    broken = tmp_path / "broken"

    def fragile(simulated, x):
        if x == 2 and broken.exists():
            time.sleep(0.5)  # lets the earlier rows be saved
            os._exit(1)
        return {"square": x * x, "before": broken.exists()}

    study = replace(SQUARES, measure=fragile)
    broken.touch()
    with pytest.raises(BrokenExecutor):
        run_study(study, tmp_path)
    broken.unlink()
    rows = run_study(study, tmp_path, jobs=2)
    assert rows.square.tolist() == [0, 1, 4, 9]
    assert rows.before.tolist() == [True, True, False, False]


@pytest.mark.usefixtures("own_book")
def test_a_run_may_give_a_row_for_each_model(tmp_path):
    study = replace(SQUARES, measure=lambda simulated, x: [{"y": x}, {"y": -x}])
    run_study(replace(study, runs=study.runs[2:]), tmp_path)
    assert run_study(study, tmp_path).y.tolist() == [0, 0, 1, -1, 2, -2, 3, -3]


@pytest.mark.usefixtures("own_book")
def test_workers_are_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "RUNS_PER_WORKER", 2)
    study = replace(SQUARES, measure=lambda simulated, x: {"process": os.getpid()})
    assert run_study(study, tmp_path).process.nunique() == 2


@pytest.mark.usefixtures("own_book")
def test_other_settings_or_data_are_not_reused(tmp_path, data_folder):
    def copy_of_ibsr(content):
        (data_folder / "ibsr").mkdir(parents=True, exist_ok=True)
        for subject in ibsr_volumes.TRAINING + ibsr_volumes.UNSEEN:
            for kind in ("", "_seg"):
                (data_folder / f"ibsr/IBSR_{subject}{kind}.nii").write_text(content)

    study = replace(SQUARES, dataset="ibsr")
    copy_of_ibsr("one")
    first = run_study(study, tmp_path)
    other = run_study(replace(study, runs=[{"x": 5}]), tmp_path)
    assert other.square.tolist() == [25]
    copy_of_ibsr("two")
    second = run_study(study, tmp_path)
    assert not {*second.run, *second.data} & {*first.run, *first.data}


@pytest.mark.usefixtures("own_book")
def test_runs_without_their_data_are_left_out_and_cannot_be_published(tmp_path, capsys):
    runs = [{"x": 2, "dataset": name} for name in ("ibsr", "simulated")]
    study = replace(SQUARES, measure=lambda simulated, x, dataset: {}, runs=runs)
    assert run_study(study, tmp_path).dataset.tolist() == ["simulated"]
    assert "Leaving out the runs on ibsr" in capsys.readouterr().out
    with pytest.raises(ValueError, match="your own copy of IBSR18"):
        run_study(study, tmp_path, publish=True)


@pytest.mark.usefixtures("own_book")
def test_a_run_s_files_are_shipped_only_on_publishing(tmp_path):
    def measure(simulated, x):
        return {"files": {"model.keras": b"weights"} if x == 1 else {}}

    study, shipped = replace(SQUARES, measure=measure), tmp_path / "book" / "models"
    assert "files" not in run_study(study, tmp_path)
    assert not shipped.exists()
    run_study(study, tmp_path, publish=True)
    assert (shipped / "model.keras").read_bytes() == b"weights"


@pytest.fixture
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as local:
        yield local.scheduler_address


def test_a_dask_cluster_takes_the_full_grid(cluster, tmp_path, monkeypatch):
    def measure(simulated, x):
        time.sleep(0.2)
        return {"square": x * x, "process": os.getpid()}

    study = replace(SQUARES, measure=measure, full_runs=[{"x": x} for x in range(12)])
    rows = run_study(study, tmp_path, full=True, cluster=cluster)
    assert rows.square.tolist() == [x * x for x in range(12)]
    assert len(set(rows.process) - {os.getpid()}) == 2
    assert run_study(study, tmp_path, full=True, cluster=cluster).equals(rows)

    monkeypatch.setattr(downloads, "locate", lambda name: tmp_path)  # here alone
    with pytest.raises(ValueError, match="a worker lacks this copy of emg"):
        run_study(replace(SQUARES, dataset="emg"), tmp_path, cluster=cluster)


@pytest.mark.slow
def test_the_command_trains_u_nets_on_a_cluster(cluster, tmp_path):
    main(
        ["study", "mri-ablation", "--toy", "--cluster", cluster, "--out", str(tmp_path)]
    )
    rows = records.read(tmp_path / "mri-ablation-toy.csv")
    assert rows.jobs.tolist() == ["cluster"] * 2


@pytest.mark.usefixtures("own_book")
def test_every_scoring_is_kept(tmp_path):
    run_study(SQUARES, tmp_path)
    assert not records.PUBLISHED.exists()
    for fresh in (False, False, True):
        run_study(SQUARES, tmp_path, fresh=fresh, publish=True)
    assert read_record("squares", True).scoring.tolist() == [1] * 4 + [2] * 4
    assert read_record("squares").scoring.tolist() == [2] * 4
    assert len(list(tmp_path.glob("squares*.csv"))) == 2


def test_refusals(tmp_path):
    with pytest.raises(ValueError, match="ifkit fetch emg"):
        run_study(replace(SQUARES, dataset="emg"), tmp_path)
    with pytest.raises(ValueError, match="no larger size"):
        run_study(SQUARES, tmp_path, full=True)
    with pytest.raises(ValueError, match="cannot be published"):
        run_study(SQUARES, tmp_path, toy=True, publish=True)
    (tmp_path / "squares-toy.csv").write_text("my,own\n1,2\n")
    with pytest.raises(ValueError, match="not a study record"):
        run_study(SQUARES, tmp_path, toy=True)
    assert (tmp_path / "squares-toy.csv").read_text() == "my,own\n1,2\n"


def test_a_record_in_format_1_opens_whole(tmp_path):
    path = shutil.copy(FIXTURES / "record-format-1.csv", tmp_path)
    header, *lines = (FIXTURES / "record-format-1.csv").read_text().splitlines()
    record = records.read(tmp_path / path)
    assert list(record.columns) == header.split(",")
    assert list(record.run) == [line.split(",")[0] for line in lines]


def test_each_subject_is_tested_once_and_never_on_both_sides():
    subject, tested = np.repeat([1, 3, 4, 5, 6, 7, 8, 9, 10, 11], 3), []
    for fold in range(5):
        sides = {k: set(subject[v]) for k, v in subject_split(subject, fold).items()}
        assert [len(side) for side in sides.values()] == [7, 2, 1]
        assert len(set().union(*sides.values())) == 10
        tested += sides["test"]
    assert sorted(tested) == sorted(set(subject))


def test_paired_difference_is_student_s():
    scores, baseline = np.random.default_rng(0).normal([[1], [0]], 0.7, (2, 6))
    for comparisons in (1, 8):
        ours = paired_difference(scores, baseline, comparisons)
        test = stats.ttest_rel(scores, baseline)
        assert ours[1:] == pytest.approx(
            test.confidence_interval(1 - 0.05 / comparisons)
        )
        assert ours.clear == (test.pvalue < 0.05 / comparisons)
    with pytest.raises(ValueError, match="two or more seeds"):
        paired_difference([1], [0])
