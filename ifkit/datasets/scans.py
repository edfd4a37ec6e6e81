"""A reader's own folder of labelled volumes."""

import re
from pathlib import Path

from ifkit import io
from ifkit.datasets.brains import Scan
from ifkit.io.listing import list_folder
from ifkit.volumes import as_axial

VOLUME = re.compile(r"([^.].*?)([_-](?:seg|labels?|mask))?\.(?:nii|nii\.gz|hdr)", re.I)


def scan_folder(folder: Path | str, n_classes: int) -> list[Scan]:
    """Read each `NAME.nii.gz` and its `NAME_seg.nii.gz`, at any depth, axially.

    `.nii` and Analyze's `.hdr` serve too, as do the endings `_label`, `_labels` and
    `_mask`. The labels run from 0, the background, to `n_classes` − 1.
    """
    root, names, _ = list_folder(folder)
    found: dict[tuple[Path, bool], Path] = {}
    for name in names:
        path = root / name
        if match := VOLUME.fullmatch(path.name):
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
