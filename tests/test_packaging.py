"""The package as a user installs it, away from the checkout."""

import importlib
import os
import subprocess
import sys
import sysconfig
import tomllib
import venv

import nbformat
import pytest
from nbclient import NotebookClient

import ifkit
from ifkit.cli import main
from tests.support import ROOT

PUBLIC = ("course", "datasets", "io", "layers", "models", "plots", "studies", "tables")


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    found = {
        ".".join(path.parent.relative_to(ROOT).parts)
        for path in ROOT.glob("ifkit/**/__init__.py")
    }
    resources = {"ifkit.data", "ifkit.notebooks"}
    assert set(listed["tool"]["setuptools"]["packages"]) == found | resources


def test_the_reference_has_every_public_name():
    pages = "".join(p.read_text("utf-8") for p in ROOT.glob("book/reference/*.md"))
    words = set(pages.replace("`", " ").replace(".", " ").replace(",", " ").split())
    for module in (ifkit, *(importlib.import_module(f"ifkit.{m}") for m in PUBLIC)):
        assert set(module.__all__) <= words, module.__name__


@pytest.fixture
def environment(tmp_path, monkeypatch):
    """A new environment without ifkit, which borrows its other packages from here."""
    folder = tmp_path / "environment"
    venv.create(folder)
    packages = next(folder.glob("lib/*/site-packages"))
    borrowed = tmp_path / "borrowed"
    borrowed.mkdir()
    for path in os.scandir(sysconfig.get_path("purelib")):
        if "ifkit" not in path.name and "ifbook" not in path.name:
            (borrowed / path.name).symlink_to(path)
    (packages / "borrowed.pth").write_text(str(borrowed))
    monkeypatch.chdir(tmp_path)
    run(
        folder / "bin/python",
        "-m",
        "ipykernel",
        "install",
        "--prefix",
        folder,
        "--name",
        "new",
    )
    monkeypatch.setenv("JUPYTER_PATH", str(folder / "share/jupyter"))
    return folder / "bin"


@pytest.fixture
def repository(tmp_path):
    """The working tree as it stands, as a git repository of its own."""
    folder = tmp_path / "repository"
    listed = run(
        "git", "-C", ROOT, "ls-files", "--cached", "--others", "--exclude-standard"
    )
    for name in filter(lambda name: (ROOT / name).is_file(), listed.splitlines()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes((ROOT / name).read_bytes())
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in (["init"], ["add", "."], ["commit", "--message", "all"]):
        run("git", "-C", folder, *author, *words)
    return folder


def run(*words):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def execute(path):
    NotebookClient(nbformat.read(path, 4), kernel_name="new").execute()


@pytest.mark.slow
def test_from_a_wheel_with_its_records_and_its_model(environment, repository, tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, repository)
    python = environment / "python"
    run(python, "-m", "pip", "install", "--no-index", next(tmp_path.glob("*.whl")))
    run(environment / "ifkit", "notebooks", "course", "--solutions")
    assert "environment" in run(python, "-c", "import ifkit; print(ifkit.__file__)")
    for name in ("36_best", "43_estimates", "assignments/part_4"):
        execute(f"course/{name}.ipynb")


@pytest.mark.slow
def test_a_notebook_alone_installs_from_a_git_address(environment, repository):
    main(["notebooks", "alone", "--solutions", "--repository", repository.as_uri()])
    assert not (environment / "ifkit").exists()
    execute("alone/24_rock.ipynb")
    run(environment / "ifkit", "notebooks", "course", "--solutions")
    execute("course/43_estimates.ipynb")
