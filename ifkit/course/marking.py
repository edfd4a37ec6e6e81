"""Mark a folder of returned notebooks with nbgrader, into one table."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections import defaultdict
from pathlib import Path

from ifkit._base.extras import needs_extra
from ifkit.course.editions import Notebook, book_notebooks, tag, to_json

with needs_extra("teach"):
    import pandas as pd
    from nbgrader.api import Gradebook

SEED = re.compile(r"^[^#\n]*assignment\(\s*\d,\s*seed\s*=\s*(.+?)\s*\)\s*$", re.M)
SETTINGS = "c.Execute.timeout = {seconds}\nc.Execute.interrupt_on_timeout = True\n"


def mark(folder: Path | str, seconds: int = 300) -> pd.DataFrame:
    """Run the students' notebooks, and return a row of points for each student.

    `folder` has one subfolder for each student. A notebook is known by its exercises,
    whatever its name. Each check that passes is a point; the checks are the book's,
    even if a student changed them. A cell is stopped after `seconds`.

    The students' code runs with all your rights, so use an account with none to lose.
    """
    root, book = Path(folder).expanduser(), book_notebooks()
    students = sorted(p for p in root.iterdir() if p.is_dir() and p.name[0] != ".")
    if not students or any(root.glob("*.ipynb")):
        raise ValueError(f"put each student's notebooks in a subfolder of {root}")
    returned = {student.name: _collect(student, book) for student in students}
    names = [name for name in book if any(name in own for own, _ in returned.values())]
    if not names:
        raise ValueError(f"{root} holds none of the book's notebooks")
    with tempfile.TemporaryDirectory() as course:
        work = [own for own, _ in returned.values()]
        points = _autograde(Path(course), {n: book[n] for n in names}, work, seconds)
    most = {name: sum(tag(c) == "check" for c in book[name]["cells"]) for name in names}
    table = pd.DataFrame(points, pd.Index(returned, name="student"), names, "Int64")
    table.columns = [f"{Path(name).stem} (of {most[name]})" for name in names]
    table[f"total (of {sum(most.values())})"] = table.sum(axis=1)
    table["seeds"] = [_seeds(own) for own in work]
    table["remarks"] = ["; ".join(remarks) for _, remarks in returned.values()]
    return table


def _collect(
    student: Path, book: dict[str, Notebook]
) -> tuple[dict[str, Notebook], list[str]]:
    """Return one student's notebooks by the book's names, and what was amiss."""
    owner = {i: name for name, notebook in book.items() for i in _grade_ids(notebook)}
    found, remarks = defaultdict(list), []
    for path in sorted(student.rglob("*.ipynb")):
        if any(part.startswith(".") for part in path.relative_to(student).parts):
            continue
        try:
            notebook = json.loads(path.read_bytes())
            (name,) = {owner[i] for i in _grade_ids(notebook) if i in owner}
        except ValueError, LookupError, TypeError:
            remarks.append(f"{path.name} is not one of the book's notebooks")
        else:
            found[name].append((path.name, notebook))
    for copies in found.values():
        if len(copies) > 1:
            files = " and ".join(file for file, _ in copies)
            remarks.append(f"{files} are one notebook, so neither was marked")
    return {name: c[0][1] for name, c in found.items() if len(c) == 1}, remarks


def _autograde(
    course: Path,
    sources: dict[str, Notebook],
    work: list[dict[str, Notebook]],
    seconds: int,
) -> list[dict[str, float]]:
    def put(folder: str, notebooks: dict[str, Notebook]) -> None:
        for name, notebook in notebooks.items():
            # Widgets earn no points, and a large one can stall the runner.
            cells = [cell for cell in notebook["cells"] if tag(cell) != "widget"]
            path = course / folder / "book" / Path(name).name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(to_json(notebook | {"cells": cells}), "utf-8")

    (course / "nbgrader_config.py").write_text(SETTINGS.format(seconds=int(seconds)))
    put("source", sources)
    _nbgrader(course, "generate_assignment")
    for number, own in enumerate(work):
        put(f"submitted/s{number}", own)
    _nbgrader(course, "autograde")
    with Gradebook(f"sqlite:///{course}/gradebook.db") as marks:
        return [
            {
                name: marks.find_submission_notebook(
                    Path(name).stem, "book", f"s{number}"
                ).code_score
                for name in own
            }
            for number, own in enumerate(work)
        ]


def _nbgrader(course: Path, step: str) -> None:
    # nbgrader looks for the program alembic on PATH.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    command = [sys.executable, "-m", "nbgrader", step, "book"]
    env = os.environ | {"PATH": path}
    done = subprocess.run(command, cwd=course, env=env, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(f"nbgrader could not finish:\n{done.stderr[-2000:]}")


def _grade_ids(notebook: Notebook) -> list[str]:
    gradings = (cell["metadata"].get("nbgrader", {}) for cell in notebook["cells"])
    return [grading["grade_id"] for grading in gradings if "grade_id" in grading]


def _seeds(notebooks: dict[str, Notebook]) -> str:
    sources = ("".join(c["source"]) for one in notebooks.values() for c in one["cells"])
    seeds = {seed.strip("'\"") for source in sources for seed in SEED.findall(source)}
    return "; ".join(sorted(seeds))
