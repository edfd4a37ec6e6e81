"""A study's record: a CSV file with one row for each run, or each model of a run."""

import os
import platform
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import cpuinfo
import numpy as np
import pandas as pd

from ifkit._base.arrays import Floats
from ifkit._base.logs import backend
from ifkit._base.validation import choose
from ifkit.studies import machine

FORMAT = 1
PUBLISHED = Path(str(files("ifkit.data"))) / "results"


def read_record(name: str, every_scoring: bool = False) -> pd.DataFrame:
    """Return a study's published record, by default its latest scoring alone.

    The column `scoring` counts the times that the study has been published.

    >>> sorted(set(read_record("ifdnn-map").transfer))
    ['f_sigm', 'learned', 'linear']
    """
    record = read(choose("record", name, {p.stem: p for p in PUBLISHED.glob("*.csv")}))
    if every_scoring:
        return record
    return record[record.scoring == record.scoring.max()].reset_index(drop=True)


def read(path: Path) -> pd.DataFrame:
    """Read a record, or return an empty one if there is no file yet."""
    if not path.exists():
        return pd.DataFrame({"run": []}, dtype=str)
    # A checksum can happen to look like a number.
    record = pd.read_csv(path, dtype={"run": str, "data": str, "commit": str})
    if "format" not in record or (record["format"] > FORMAT).any():
        raise ValueError(f"{path} is not a study record that this ifkit can read")
    return record


def write(record: pd.DataFrame, path: Path) -> None:
    """Replace the file in one step, so that a kill never leaves half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".partial")
    record.to_csv(draft, index=False, float_format="%.8g")
    draft.replace(path)


def keep_files(contents: Mapping[str, bytes], folder: Path) -> None:
    """Write the files that a run made, such as a trained model."""
    for name, content in contents.items():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def publish(name: str, rows: pd.DataFrame, kept: Path) -> Path:
    """Add rows to the published record as a new scoring, unless they are in it.

    The files of those runs, `kept` in a folder each, become the shipped models.
    """
    for folder in filter(Path.exists, (kept / run for run in rows.run)):
        shutil.copytree(folder, PUBLISHED.with_name("models"), dirs_exist_ok=True)
    path = PUBLISHED / f"{name}.csv"
    earlier = read(path)
    if earlier.empty:
        write(rows.assign(scoring=1), path)
    elif _stamps(rows) != _stamps(read_record(name)):
        write(
            pd.concat([earlier, rows.assign(scoring=earlier.scoring.max() + 1)]), path
        )
    return path


@cache
def provenance() -> dict[str, str | int]:
    """Describe the code and the machine that are about to make rows."""
    packages = ("ifkit", "keras", backend(), "numpy")
    versions = [f"python {platform.python_version()}"]
    versions += [f"{package} {version(package)}" for package in packages]
    processor = cpuinfo.get_cpu_info().get("brand_raw", platform.machine())
    return {
        "commit": _commit(),
        "versions": "; ".join(versions),
        "hardware": "; ".join([processor, f"{os.cpu_count()} cores", *machine.gpus()]),
        "format": FORMAT,
    }


def join_numbers(numbers: Iterable[float]) -> str:
    """Write a list of numbers as one value of a record."""
    return " ".join(f"{number:.5g}" for number in numbers)


def numbers(cell: str) -> Floats:
    """Read the list of numbers in one cell of a record.

    >>> numbers("0.5 1e-05")
    array([5.e-01, 1.e-05])
    """
    return np.array(cell.split(), dtype=float)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _stamps(rows: pd.DataFrame) -> set[tuple[str, str]]:
    return set(zip(rows.run, rows.finished, strict=True))


def _commit() -> str:
    checkout = Path(__file__).parents[2]
    if not (checkout / ".git").exists():
        return "installed"

    def git(*words: str) -> str:
        return subprocess.check_output(["git", *words], cwd=checkout, text=True).strip()

    try:
        changed = git("status", "--porcelain", "--untracked-files=no", "ifkit")
        return git("rev-parse", "--short=12", "HEAD") + ("+changes" if changed else "")
    except OSError, subprocess.CalledProcessError:
        return "unknown"
