"""A reader's own folder of radiographs."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ifkit import io
from ifkit.datasets.chests import Radiographs
from ifkit.io.listing import list_folder
from ifkit.radiographs import SIZE, prepare

MAX_IMAGES = 200_000


class RadiographFolder(NamedTuple):
    """The `radiographs`, whose diagnoses index `classes`, and the files `skipped`."""

    radiographs: Radiographs
    classes: list[str]
    skipped: list[str]

    def __repr__(self) -> str:
        found = f"{self.radiographs} in the classes {self.classes}"
        return f"{found}; other files skipped: {len(self.skipped)}"


def radiograph_folder(
    folder: Path | str, healthy: str, patient: str | None, size: int = SIZE
) -> RadiographFolder:
    """Read a folder with one subfolder of images for each class, at any depth.

    The subfolder named `healthy`, in any letter case, becomes class 0. `patient` is
    a regular expression that finds the patient in a file's name: `"[^_]+"` takes what
    stands before the first underscore. Give `"folder"` if each patient has a subfolder
    within the class, and None only if no patient has two images.
    """
    root, names, ignored = list_folder(folder)
    kept = [n for n in names if len(n.parts) > 1 and io.is_image(root / n)]
    if len(kept) > MAX_IMAGES:
        raise ValueError(f"{root} holds {len(kept)} images, over the limit of 200,000")
    classes = _classes(root, {name.parts[0] for name in kept}, healthy)
    found = Radiographs(
        prepare((io.read_image(root / name) for name in kept), size),
        np.array([classes.index(name.parts[0]) for name in kept]),
        np.array([_patient(name, patient) for name in kept]),
        np.array([name.as_posix() for name in kept]),
    )
    if patient and len(set(found.patients)) == len(found):
        raise ValueError(
            f"patient={patient!r} gives each image a patient of its own, such as "
            f"{str(found.patients[0])!r}: mend it, or give None if that is so"
        )
    skipped = sorted(name.as_posix() for name in {*names, *ignored} - set(kept))
    return RadiographFolder(found, classes, skipped)


def _classes(root: Path, names: set[str], healthy: str) -> list[str]:
    folded = [name.casefold() for name in names]
    if len(set(folded)) < max(len(names), 2) or healthy.casefold() not in folded:
        raise ValueError(
            f"{root} needs a subfolder of images named {healthy!r}, and one for each "
            f"other class: it has {sorted(names)}"
        )
    return sorted(
        names, key=lambda n: (n.casefold() != healthy.casefold(), n.casefold())
    )


def _patient(name: Path, pattern: str | None) -> str:
    if pattern is None:
        return name.as_posix()
    if pattern == "folder":
        if len(name.parts) < 3:
            raise ValueError(f"{name} is not in a patient's subfolder")
        return name.parts[1].casefold()
    match = re.search(pattern, name.stem, re.I)
    if not match or not match[0]:
        raise ValueError(f"the pattern {pattern!r} finds no patient in {name}")
    return match[0].casefold()
