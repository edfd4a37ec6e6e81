"""A reader's own folders of radiographs and of labelled volumes."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ifkit import io
from ifkit.datasets.brains import Scan
from ifkit.datasets.chests import Radiographs
from ifkit.radiographs import SIZE, prepare
from ifkit.volumes import as_axial

MAX_IMAGES = 200_000
VOLUME = re.compile(r"([^.].*?)([_-](?:seg|labels?|mask))?\.(?:nii|nii\.gz|hdr)", re.I)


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
    root = _existing(folder)
    files = sorted(path for path in root.rglob("*") if path.is_file())
    names = [path.relative_to(root) for path in files]
    kept = [
        n for n in names if len(n.parts) > 1 and _is_shown(n) and io.is_image(root / n)
    ]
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
    skipped = sorted(name.as_posix() for name in set(names) - set(kept))
    return RadiographFolder(found, classes, skipped)


def scan_folder(folder: Path | str, n_classes: int) -> list[Scan]:
    """Read each `NAME.nii.gz` and its `NAME_seg.nii.gz`, at any depth, axially.

    `.nii` and Analyze's `.hdr` serve too, as do the endings `_label`, `_labels` and
    `_mask`. The labels run from 0, the background, to `n_classes` − 1.
    """
    root = _existing(folder)
    found: dict[tuple[Path, bool], Path] = {}
    for path in sorted(root.rglob("*")):
        name = path.relative_to(root)
        if (match := VOLUME.fullmatch(path.name)) and _is_shown(name):
            key = name.with_name(match[1].lower()), bool(match[2])
            if key in found:
                raise ValueError(f"{found[key]} and {path} are one volume: keep one")
            found[key] = path
    if not found:
        raise ValueError(f"{root} holds no NAME.nii.gz with its NAME_seg.nii.gz")
    for (name, is_labels), path in found.items():
        if (name, not is_labels) not in found:
            lacks = "image" if is_labels else f"labels, such as {name.name}_seg.nii.gz,"
            raise ValueError(f"{path} has no {lacks} beside it")
    return [
        Scan(
            name.as_posix(),
            *map(as_axial, io.read_labelled_volume(path, found[name, True], n_classes)),
        )
        for (name, is_labels), path in found.items()
        if not is_labels
    ]


def _existing(folder: Path | str) -> Path:
    if not (root := Path(folder).expanduser()).is_dir():
        raise FileNotFoundError(f"there is no folder {folder}")
    return root


def _is_shown(name: Path) -> bool:
    return not any(part.startswith((".", "__MACOSX")) for part in name.parts)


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
