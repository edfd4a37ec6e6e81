"""Where the real data sets live, and how they get there."""

import hashlib
import os
import re
import tempfile
from importlib.resources import files
from pathlib import Path

import platformdirs
import pooch
from tqdm.auto import tqdm

from ifkit._base.validation import choose
from ifkit.datasets.sources import SOURCES, Source


def data_folder() -> Path:
    """Return the folder named by `IFKIT_DATA`, or else the user's cache."""
    chosen = os.environ.get("IFKIT_DATA") or platformdirs.user_cache_dir("ifkit")
    return Path(chosen).expanduser().resolve()


def registry(name: str, small: bool = False) -> dict[str, str]:
    """Return the SHA-256 of each file of a data set, or of its small part."""
    wanted = re.compile(SOURCES[name].small if small else "")
    return {file: sha256 for file, sha256, *_ in _lines(name) if wanted.search(file)}


def checksum(name: str) -> str:
    """Return one short checksum for a whole data set."""
    return short_hash(sorted(registry(name).items()))


def short_hash(hashes: list) -> str:
    """Return one short checksum for a list of files' checksums."""
    return hashlib.sha256(repr(hashes).encode()).hexdigest()[:16]


def locate(name: str, small: bool = False) -> Path | None:
    """Return the folder of a whole data set, or None if it was never fetched."""
    folder = data_folder() / name
    if not folder.exists():
        return None
    for file, sha256 in registry(name, small).items():
        if not _is_intact(path := folder / file, sha256):
            raise ValueError(f"{path} is missing or changed: run `ifkit fetch {name}`")
    return folder


def holds_another_copy(name: str) -> bool:
    """Whether the set's folder has files of our names, and none with our bytes."""
    folder = data_folder() / name
    listed = {folder / file: sha256 for file, sha256 in registry(name).items()}
    intact = any(_is_intact(path, sha256) for path, sha256 in listed.items())
    return not intact and any(map(Path.exists, listed))


def fetch(name: str, mirror: str | None = None, small: bool = False) -> Path:
    """Download a data set into `data_folder()`, check it, and return its folder.

    `mirror` is an address that serves each file as `mirror/name/file`. `small`
    gets only what the chapters' live cells need. Files that are already right are
    kept, so a second call goes on where the first stopped.
    """
    source = choose("data set", name, SOURCES)
    folder = data_folder() / name
    if source.originals and holds_another_copy(name):
        return folder  # the originals, which reduced copies must not replace
    theirs = {file: rest[0] for file, _, *rest in _lines(name) if rest and not mirror}
    if mirror:
        source = Source(f"{mirror.rstrip('/')}/{name}")
    # The set takes its real name only when it is whole.
    target = folder if folder.exists() else folder.with_suffix(".partial")
    pooch.get_logger().setLevel("WARNING")  # or it prints a line for each file
    for file, sha256 in tqdm(registry(name, small).items(), name, unit="file"):
        path = target / file
        try:
            url = source.url(file, theirs.get(file))
            pooch.retrieve(url, sha256, fname=path.name, path=path.parent)
        except (OSError, ValueError) as error:
            raise OSError(
                f"could not get {file} from {source.address} into {target}: {error}\n"
                f"Run `ifkit fetch {name}` again to go on, or give it a --mirror."
            ) from error
    return folder if target == folder else target.rename(folder)


def fetch_originals(name: str) -> Path:
    """Download the publisher's zip of a data set, check it, and unpack it."""
    zips = {key: one.originals for key, one in SOURCES.items() if one.originals}
    url, sha256 = choose("data set with originals", name, zips)
    folder = data_folder() / name
    if folder.exists():
        raise ValueError(f"{folder} is there already: move it away first")
    pooch.get_logger().setLevel("WARNING")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as draft:
        unzip = pooch.Unzip([name], extract_dir=draft)
        try:
            pooch.retrieve(url, sha256, "all.zip", draft, unzip, progressbar=True)
        except (OSError, ValueError) as error:
            raise OSError(
                f"could not get {url}: {error}\n"
                "Try again, or leave out --originals to get reduced copies."
            ) from error
        return (Path(draft) / name).rename(folder)


def _lines(name: str) -> list[list[str]]:
    """Each file and its SHA-256; then the source's folder, if no rule gives it."""
    text = (files("ifkit.data") / "checksums" / f"{name}.txt").read_text("utf-8")
    return [line.split() for line in text.splitlines()]


def _is_intact(path: Path, sha256: str) -> bool:
    return path.is_file() and pooch.file_hash(str(path)) == sha256
