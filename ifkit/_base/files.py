"""What readers and writers share: refusals that name the file, and safe saving."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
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
    """Give a draft to write, which takes the place of `path` only once it is whole.

    As when a file is written in place, a link is followed and permissions are kept.
    """
    target = _writable_target(path)
    with _scratch_beside(target) as folder:
        draft = Path(folder) / Path(path).name
        yield draft
        if draft.is_file():
            # Without this, a power cut can leave the new name on an empty file.
            with draft.open("r+b") as file:
                os.fsync(file)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def require_writable(path: Path) -> None:
    """Find out before a long job that its result could not be saved as `path`."""
    _scratch_beside(path.resolve()).cleanup()
    if not path.is_dir():
        _writable_target(path)


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Be the only writer of `path`, or refuse at once if it cannot be written."""
    from filelock import FileLock, Timeout

    require_writable(path)
    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"), blocking=False)
    try:
        held = lock.acquire()
    except Timeout:
        raise OSError(f"another command is writing {path}: let it finish") from None
    with held:
        yield


def set_aside(path: Path) -> Path:
    """Rename `a.csv` to `a.old1.csv`, or the next free name, and return that."""
    names = (path.with_stem(f"{path.stem}.old{number}") for number in count(1))
    return path.rename(next(n for n in names if not n.exists(follow_symlinks=False)))


def sha256(path: Path) -> str:
    """Return a file's SHA-256, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _writable_target(path: Path | str) -> Path:
    target = Path(path).expanduser().resolve()
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise PermissionError(f"cannot write {path}: it is read-only, or not a file")
    return target


def _scratch_beside(target: Path) -> tempfile.TemporaryDirectory[str]:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(dir=target.parent, prefix=".draft")
    except OSError as error:
        # The error itself would name a scratch folder that the user never chose.
        message = f"cannot write in {target.parent}: {error.strerror}"
        raise type(error)(message) from None
