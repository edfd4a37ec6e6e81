import os
from functools import cache

import pytest
from filelock import FileLock

from ifkit.cli import main
from ifkit.studies import provenance, records, runner


@pytest.fixture
def own_book(tmp_path, monkeypatch):
    """An empty folder in place of the book's published records."""
    monkeypatch.setattr(records, "PUBLISHED", tmp_path / "book" / "results")


@pytest.fixture
def without_workers(monkeypatch):
    run_in_this_process(monkeypatch)


@pytest.fixture(scope="session")
def toy_rows(tmp_path_factory):
    """Give a study's rows at toy size. Each study is run once for all the tests."""
    base = tmp_path_factory.getbasetemp()
    # xdist's workers share the parent folder, so one resumes what another has run.
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "toy"

    @cache
    def rows(name):
        import keras

        policy = keras.config.dtype_policy()
        with (
            FileLock(folder / f"{name}.turn"),
            pytest.MonkeyPatch.context() as monkeypatch,
        ):
            run_in_this_process(monkeypatch)
            try:
                main(["study", name, "--toy", "--out", str(folder)])
            finally:
                keras.config.set_dtype_policy(policy)
        return records.read(folder / f"{name}-toy.csv")

    return rows


def run_in_this_process(monkeypatch):
    """Save starting a worker, and loading Keras in it."""
    monkeypatch.setattr(
        runner, "in_fresh_workers", lambda tasks, jobs: (task() for task in tasks)
    )
    monkeypatch.setattr(provenance, "hardware", lambda: "a processor; 2 cores")
