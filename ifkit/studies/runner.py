"""Run a study, saving after each run so that it resumes after a kill."""

import hashlib
import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm.auto import tqdm

from ifkit._base.validation import count
from ifkit.datasets import downloads, ibsr_volumes, kermany
from ifkit.studies import records
from ifkit.studies.workers import in_fresh_workers, on_cluster

Settings = Mapping[str, Any]
Row = dict[str, Any]

SIMULATED = "simulated"


@dataclass(frozen=True)
class Study:
    """A list of settings, and the function that turns one of them into scores.

    `measure(simulated, **settings)` loads its own data: the study's `dataset`,
    or the one that the setting `dataset` names. `toy_runs` are a few small settings
    that exercise the same code on the built-in sample, and `full_runs` are `runs`
    at a size for a cluster. Among the scores, `files` may map names to bytes.
    A run that scores several models returns a list, and gets a row for each.
    """

    name: str
    summary: str
    dataset: str
    measure: Callable[..., Mapping[str, Any] | list[Row]]
    runs: Sequence[Settings]
    toy_runs: Sequence[Settings]
    full_runs: Sequence[Settings] = ()

    def dataset_of(self, settings: Settings) -> str:
        return settings.get("dataset", self.dataset)


def run_study(
    study: Study,
    folder: Path | str = "results",
    jobs: int = 1,
    toy: bool = False,
    fresh: bool = False,
    publish: bool = False,
    full: bool = False,
    cluster: str | None = None,
) -> pd.DataFrame:
    """Do the runs that `folder` does not hold yet, and return the study's rows.

    A row is reused only if its settings and data are the same. `fresh` sets the
    earlier file aside and starts again, as is due after a change to the code.
    Runs on a data set that is not there are left out, with a message. `cluster`
    is the address of a Dask scheduler, whose workers have ifkit and the data.
    """
    count("jobs", jobs)
    name, runs = _size(study, toy, full, publish)
    wanted = _runs_with_data(study, runs, toy, needs_all=publish)
    path = Path(folder) / f"{name}.csv"
    if fresh and path.exists():
        path.rename(path.with_suffix(f".{time.time_ns()}.csv"))
    record = records.read(path)
    saved = set(record.run)
    tasks = [
        partial(_run, study, toy, settings, data)
        for key, (settings, data) in wanted.items()
        if key not in saved
    ]
    finished = on_cluster(tasks, cluster) if cluster else in_fresh_workers(tasks, jobs)
    done = len(wanted) - len(tasks)
    for new in tqdm(finished, name, len(wanted), initial=done, unit="run"):
        for row in new:
            records.keep_files(row.pop("files", {}), Path(folder) / name / row["run"])
            row["jobs"] = "cluster" if cluster else jobs
        record = pd.concat([record, pd.DataFrame(new)])
        records.write(record, path)
    rows = records.read(path).set_index("run").loc[list(wanted)].reset_index()
    if publish:
        records.publish(name, rows, Path(folder) / name)
    return rows


def _size(
    study: Study, toy: bool, full: bool, publish: bool
) -> tuple[str, Sequence[Settings]]:
    if toy and full:
        raise ValueError("choose the toy size or the full size, not both")
    if toy and publish:
        raise ValueError("a toy run is on simulated data, and cannot be published")
    if full and not study.full_runs:
        raise ValueError(f"{study.name} has no larger size than its usual one")
    if toy:
        return f"{study.name}-toy", study.toy_runs
    return (f"{study.name}-full", study.full_runs) if full else (study.name, study.runs)


def _runs_with_data(
    study: Study, runs: Sequence[Settings], toy: bool, needs_all: bool
) -> dict[str, tuple[Settings, str]]:
    names = dict.fromkeys(map(study.dataset_of, runs))
    data = {name: SIMULATED if toy else _checksum(name) for name in names}
    absent = [name for name in names if data[name] is None]
    if absent and (needs_all or len(absent) == len(names)):
        advice = "; ".join(map(_how_to_get, absent))
        raise ValueError(
            f"{study.name} needs the real data: {advice}, or try it with --toy"
        )
    for name in absent:
        tqdm.write(f"Leaving out the runs on {name}. For them, {_how_to_get(name)}.")
    return {
        _key(settings, checksum): (settings, checksum)
        for settings in runs
        if (checksum := data[study.dataset_of(settings)])
    }


def _checksum(dataset: str) -> str | None:
    if dataset == SIMULATED:
        return SIMULATED
    if dataset == "ibsr":
        return ibsr_volumes.checksum() if ibsr_volumes.place().exists() else None
    if dataset == kermany.NAME:
        return kermany.checksum()
    return downloads.checksum(dataset) if downloads.locate(dataset) else None


def _how_to_get(dataset: str) -> str:
    if dataset == "ibsr":
        return f"put your own copy of IBSR18 in {ibsr_volumes.place()}"
    return f"run `ifkit fetch {dataset}`"


def _key(settings: Settings, data: str) -> str:
    text = json.dumps([dict(settings), data], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _run(study: Study, toy: bool, settings: Settings, data: str) -> list[Row]:
    dataset = study.dataset_of(settings)
    # A cluster's worker without the data would quietly load the built-in sample.
    if not toy and _checksum(dataset) != data:
        raise ValueError(
            f"a worker lacks this copy of {dataset}: {_how_to_get(dataset)}"
        )
    origin = records.provenance()
    start = time.perf_counter()
    scores = study.measure(toy, **settings)
    stamp = {
        "seconds": round(time.perf_counter() - start, 2),
        "finished": records.now(),
    }
    return [
        {
            "run": _key(settings, data),
            **settings,
            **row,
            **stamp,
            "data": data,
            **origin,
        }
        for row in (scores if isinstance(scores, list) else [scores])
    ]
