"""The `ifkit` command: what it says, and what it needs installed."""

import subprocess
import sys

import pytest

from ifkit.cli import main
from ifkit.studies import STUDIES, Study, records, runner

# Runs the command several times in a Python that can import only the given libraries.
WITH_ONLY = """
import contextlib, io, sys
class Absent:
    def find_spec(name, path, target=None):
        if name.split(".")[0] not in {*sys.stdlib_module_names, "ifkit", "numpy"}:
            raise ModuleNotFoundError(name=name)
sys.meta_path.insert(0, Absent)
from ifkit.cli import main
for line in sys.argv[1:]:
    with contextlib.suppress(SystemExit):
        main(line.split())
"""


def test_with_numpy_alone_a_command_works_or_names_its_extra(tmp_path):
    needs = {
        "fetch": "data",
        "fetch --help": "data",
        "study mri-cmeans --toy": "networks",
        "study --help": "networks",
        "study mri-cmeans --cluster nowhere": "cluster",
        "mark .": "teach",
    }
    words = [sys.executable, "-c", WITH_ONLY, "--help", "notebooks course", *needs]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert "usage: ifkit" in done.stdout
    assert list(tmp_path.glob("course/*.ipynb"))
    for line, extra in zip(done.stderr.splitlines(), needs.values(), strict=True):
        assert line.startswith("ifkit: ") and f'pip install ".[{extra}]"' in line


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run `ifkit study` on a small study in this process; return all that it says."""

    def measure(simulated, lam, seed):
        if lam == 130:
            raise KeyboardInterrupt
        return {"score": {0: 1, 1: 2}[seed] * lam}

    runs = [{"lam": lam, "seed": seed} for lam in (0.5, 2.0) for seed in (0, 1)]
    study = Study("small", "a few products", "simulated", measure, runs, [])
    monkeypatch.setitem(STUDIES, "small", study)
    monkeypatch.setattr(
        runner, "in_fresh_workers", lambda tasks, jobs: (task() for task in tasks)
    )
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        try:
            main(["study", *line.split()])
        except SystemExit as stop:
            assert stop.code == status
        else:
            assert status == 0
        return "".join(capsys.readouterr())

    return run


def test_one_run_at_a_value_of_one_s_own(command, tmp_path):
    assert command("small --only seed=1 --set lam=5 --list") == "lam=5.0 seed=1\n"
    assert not (tmp_path / "results").exists()
    assert "1 run, in results/small-own.csv" in command(
        "small --only seed=1 --set lam=5"
    )
    assert "4 runs" in command("small --set lam=5 lam=7")
    record = records.read(tmp_path / "results" / "small-own.csv")
    assert record.score.tolist() == [10, 5, 7, 14]


def test_a_bad_setting_gets_a_message(command):
    assert "write SETTING=VALUE" in command("small --set 5", 2)
    assert "the run lam=0.5 seed=3 failed" in command("small --set seed=3", 1)


def test_ctrl_c_never_advises_starting_afresh_again(command):
    assert "the same command goes on" in command("small --set lam=130", 130)
    message = command("small --set lam=130 --fresh", 130)
    assert "without --fresh" in message and "same command" not in message


def test_the_help_lists_the_studies(command):
    assert "a few products" in command("--help")


def test_marks_that_could_not_be_saved_are_never_worked_out(tmp_path, capsys):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit):
        main(["mark", str(tmp_path), "--out", str(tmp_path / "file" / "marks.csv")])
    assert "cannot write in" in capsys.readouterr().err
