"""The one walk through a reader's folder, which accounts for everything in it."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

HIDDEN = (".", "__MACOSX")  # how the names that systems keep for themselves begin


class Listing(NamedTuple):
    """The `files` of a folder and the entries `ignored`, sorted, relative to `root`."""

    root: Path
    files: list[Path]
    ignored: list[Path]

    def other_than(self, kept: Iterable[Path]) -> list[str]:
        """Name every entry that is not `kept`, so that none goes unreported."""
        return sorted(n.as_posix() for n in {*self.files, *self.ignored} - set(kept))


def list_folder(folder: Path | str) -> Listing:
    """List a folder at any depth, following links.

    Hidden files and folders are ignored, as is a link back to a folder that holds
    it. A broken link or a closed folder raises an error, since data may lie behind it.
    """
    if not (root := Path(folder).expanduser()).is_dir():
        raise FileNotFoundError(f"there is no folder {folder}")
    files, ignored = [], []
    waiting = [(root, {root.resolve()})]
    while waiting:
        parent, above = waiting.pop()
        for path in parent.iterdir():
            name = path.relative_to(root)
            if path.name.startswith(HIDDEN):
                ignored.append(name)
            elif path.is_file():
                files.append(name)
            elif path.is_dir() and path.resolve() not in above:
                waiting.append((path, above | {path.resolve()}))
            elif path.exists():
                ignored.append(name)
            else:
                raise FileNotFoundError(
                    f"{path} is a link to {path.readlink()}, which does not exist"
                )
    return Listing(root, sorted(files), sorted(ignored))
