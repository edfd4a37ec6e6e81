"""Prepare MRI volumes for a network that sees one slice at a time, or cluster them.

A volume here is (slices, height, width), and its height runs from ear to ear.
`voxel_mm` gives the sides of a voxel in that order.
"""

from ifkit._base.extras import needs_extra

with needs_extra("data"):
    from ifkit.volumes.cards import Card
    from ifkit.volumes.clustering import cluster_file
    from ifkit.volumes.grids import (
        as_axial,
        bounding_box,
        from_axial,
        resample,
        resample_labels,
    )
    from ifkit.volumes.heads import foreground
    from ifkit.volumes.scaling import (
        EMPTY,
        level_slices,
        prepare_oasis,
        require_standard,
        scale_slices,
        standardize,
    )
    from ifkit.volumes.views import View

__all__ = [
    "EMPTY",
    "Card",
    "View",
    "as_axial",
    "bounding_box",
    "cluster_file",
    "foreground",
    "from_axial",
    "level_slices",
    "prepare_oasis",
    "require_standard",
    "resample",
    "resample_labels",
    "scale_slices",
    "standardize",
]
