"""Key the execution cache on all that a notebook's results depend on.

By itself the cache looks only at a notebook's own cells.
"""

import hashlib
import os
import shutil
import sys
from importlib.metadata import distributions
from importlib.resources import files
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

from ifkit.datasets import downloads


def fingerprint() -> str:
    """Hash the package, its data, the real data in use and the installed versions."""
    digest = hashlib.sha256()
    for package in ("ifkit", "ifkit.data"):
        root = Path(str(files(package)))
        for path in sorted(root.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(str(path.relative_to(root)).encode() + path.read_bytes())
    setting = (
        [_state(name) for name in downloads.SOURCES],
        sorted({(d.name, d.version) for d in distributions()}),
        sys.version,
        os.environ.get("KERAS_BACKEND"),
    )
    digest.update(repr(setting).encode())
    return digest.hexdigest()[:16]


def _state(dataset: str) -> str:
    if downloads.holds_another_copy(dataset):
        return "originals"
    return "fetched" if downloads.locate(dataset, small=True) else "built-in"


def choose_cache(app: Sphinx, config: Config) -> None:
    current = Path(app.outdir).parent / ".jupyter_cache" / fingerprint()
    for outdated in current.parent.glob("*"):
        if outdated != current:
            shutil.rmtree(outdated)
    config.nb_execution_cache_path = str(current)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", choose_cache)
    # Reading is cheap beside running, so every page is read afresh each time.
    app.connect("env-get-outdated", lambda app, env, *changes: sorted(env.found_docs))
