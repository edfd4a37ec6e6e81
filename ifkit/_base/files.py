"""What readers and writers share: refusals that name the file, and safe saving."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def reading(path: Path | str, kind: str) -> Iterator[Path]:
    """Turn whatever a library raises on a bad file into one `ValueError`."""
    try:
        yield Path(path).expanduser()
    except FileNotFoundError, PermissionError, MemoryError:
        raise
    except Exception as error:
        raise ValueError(f"could not read {path} as {kind}: {error}") from error


@contextmanager
def replacing(path: Path | str) -> Iterator[Path]:
    """Give a draft to write, which takes the place of `path` only once it is whole."""
    target = Path(path).expanduser()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".draft") as folder:
        draft = Path(folder) / target.name
        yield draft
        draft.replace(target)
