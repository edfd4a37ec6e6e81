import pytest

from ifkit.studies import provenance, records, runner


@pytest.fixture
def own_book(tmp_path, monkeypatch):
    """An empty folder in place of the book's published records."""
    monkeypatch.setattr(records, "PUBLISHED", tmp_path / "book" / "results")


@pytest.fixture
def without_workers(monkeypatch):
    """Do a study's runs in this process, which saves starting another."""
    monkeypatch.setattr(
        runner, "in_fresh_workers", lambda tasks, jobs: (task() for task in tasks)
    )
    monkeypatch.setattr(provenance, "hardware", lambda: "a processor; 2 cores")
