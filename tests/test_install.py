"""The package as a user installs it, in environments that borrow nothing from here."""

import re
import subprocess
import tomllib

import nbformat
import pytest
from nbclient import NotebookClient
from uv import find_uv_bin

from ifkit.cli import main
from tests.support import ROOT

UV = find_uv_bin()
NEWEST_PYTHON = "3.15"
PYTHON = (ROOT / ".python-version").read_text().strip()


def run(*words):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def last_error(*words):
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode
    return done.stderr.splitlines()[-1]


def project_files():
    listed = run(
        "git", "-C", ROOT, "ls-files", "--cached", "--others", "--exclude-standard"
    )
    return [name for name in listed.splitlines() if (ROOT / name).is_file()]


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """The working tree as it stands, as a git repository of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "environment/share/jupyter"))
    folder = tmp_path / "repository"
    for name in project_files():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).copy(folder / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in (["init", "--quiet"], ["add", "."], ["commit", "--message", "all"]):
        run("git", "-C", folder, *author, *words)
    return folder


@pytest.fixture
def wheel(repository, tmp_path):
    run(UV, "build", "--quiet", "--wheel", "--out-dir", tmp_path, repository)
    return next(tmp_path.glob("*.whl"))


def environment(folder, python, *requirements):
    """Make an environment with these in it, and return its folder of programs."""
    place = folder / "environment"
    run(UV, "venv", "--quiet", "--python", python, place)
    run(UV, "pip", "install", "--quiet", "--python", place, *requirements)
    return place / "bin"


def execute(programs, path):
    kernel = ["--sys-prefix", "--name", "new"]
    run(programs / "python", "-m", "ipykernel", "install", *kernel)
    NotebookClient(nbformat.read(path, 4), kernel_name="new").execute()


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    found = {
        ".".join(path.parent.relative_to(ROOT).parts)
        for path in ROOT.glob("ifkit/**/__init__.py")
    }
    resources = {"ifkit.data", "ifkit.notebooks"}
    assert set(listed["tool"]["setuptools"]["packages"]) == found | resources


def test_nothing_leads_to_the_stranger_s_package_of_our_name():
    by_name = re.compile(rb"install (-\S+ )*[\\\"']*ifkit(?!\S* @ git)(?![\w ])")
    assert by_name.search(b"`pip install " + b'"ifkit[lab]"`')
    assert not [n for n in project_files() if by_name.search((ROOT / n).read_bytes())]


@pytest.mark.setups
def test_the_bare_package_is_light_and_names_the_extra_that_is_missing(wheel, tmp_path):
    programs = environment(tmp_path, NEWEST_PYTHON, "--compile-bytecode", wheel)
    python = programs / "python"
    installed = run(UV, "pip", "list", "--python", python, "--format", "freeze")
    assert re.findall(r"(.+)==", installed) == ["ifkit", "numpy"]
    files = (programs.parent / "lib").rglob("*")
    assert sum(path.stat().st_size for path in files if path.is_file()) < 100e6

    run(python, "-W", "error", "-m", "doctest", ROOT / "README.md")
    assert "fetch" in run(programs / "ifkit", "--help")
    run(programs / "ifkit", "notebooks", "course")
    assert (tmp_path / "course/01_tour.ipynb").exists()
    extras = {
        "ifkit.NCONN": "data",
        "ifkit.io.read_table": "data",
        "ifkit.plots.show": "data",
        "ifkit.course.say": "data",
        "ifkit.layers.IFDense": "networks",
        "ifkit.models.unet": "networks",
    }
    for name, extra in extras.items():
        error = last_error(python, "-c", f"import ifkit; {name}")
        assert f'pip install ".[{extra}]"' in error, name
    assert 'pip install ".[data]"' in last_error(programs / "ifkit", "fetch")


@pytest.mark.setups
def test_the_data_extra_needs_no_keras(wheel, tmp_path):
    programs = environment(tmp_path, NEWEST_PYTHON, f"{wheel}[data]")
    use = "from ifkit.tables import NCONNRegressor; import ifkit; ifkit.NCONN; "
    use += "ifkit.io.read_table; ifkit.datasets.jrc(); ifkit.plots.show; "
    use += "print(len(ifkit.studies.read_record('xray-best')))"
    assert int(run(programs / "python", "-c", use)) > 0
    error = last_error(programs / "python", "-c", "import ifkit; ifkit.layers.IFDense")
    assert 'pip install ".[networks]"' in error


@pytest.mark.slow
def test_from_a_wheel_with_its_records_and_its_model(wheel, tmp_path):
    programs = environment(tmp_path, PYTHON, f"{wheel}[lab]")
    run(programs / "ifkit", "notebooks", "course", "--solutions")
    place = run(programs / "python", "-c", "import ifkit; print(ifkit.__file__)")
    assert "environment" in place
    for name in ("36_best", "43_estimates", "assignments/part_4"):
        execute(programs, f"course/{name}.ipynb")


@pytest.mark.slow
def test_a_notebook_alone_installs_from_a_git_address(repository, tmp_path):
    programs = environment(tmp_path, PYTHON, "ipykernel", "pip")
    main(["notebooks", "alone", "--solutions", "--repository", repository.as_uri()])
    assert not (programs / "ifkit").exists()
    execute(programs, "alone/24_rock.ipynb")
    run(programs / "ifkit", "notebooks", "course", "--solutions")
    execute(programs, "course/43_estimates.ipynb")
