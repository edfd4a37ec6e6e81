"""The repository's address, and the launch buttons and downloads that need it."""

import json
import os
import re
import subprocess
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

from ifkit.course.editions import standalone, to_json, with_setup

ON_GITHUB = re.compile(
    r"(?:\w+://)?(?:[^@/]+@)?github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?"
)


def address(checkout: Path) -> str:
    """Return the address on GitHub, without credentials, or "" if there is none."""
    command = ["git", "remote", "get-url", "origin"]
    found = os.environ.get("IFKIT_REPOSITORY")
    if found and not ON_GITHUB.fullmatch(found):
        raise ValueError("IFKIT_REPOSITORY must be like https://github.com/OWNER/NAME")
    if found is None and (checkout / ".git").exists():
        found = subprocess.run(
            command, cwd=checkout, capture_output=True, text=True
        ).stdout
    match = ON_GITHUB.fullmatch((found or "").strip())
    return f"https://github.com/{match[1]}" if match else ""


def add_buttons(app: Sphinx, config: Config) -> None:
    if url := address(Path(app.srcdir)):
        config.html_theme_options |= {
            "repository_url": url,
            "repository_branch": "HEAD",
            "use_repository_button": True,
            "launch_buttons": {
                "notebook_interface": "jupyterlab",
                "binderhub_url": "https://mybinder.org",
            },
        }


def fit_downloads(app: Sphinx, error: Exception | None) -> None:
    url = app.config.html_theme_options.get("repository_url", "")
    for path in Path(app.outdir).glob("_sources/**/*.ipynb"):
        source = Path(app.srcdir) / path.relative_to(Path(app.outdir) / "_sources")
        if source.exists():
            notebook = standalone(json.loads(source.read_bytes()))
            path.write_text(to_json(with_setup(notebook, url)), "utf-8")


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_buttons, priority=400)
    app.connect("build-finished", fit_downloads)
