"""Read and write users' files: tables, images and volumes."""

from ifkit._base.extras import needs_extra

with needs_extra("data"):
    from ifkit.io.images import is_image, read_image
    from ifkit.io.tables import name_row, read_table, write_table
    from ifkit.io.volumes import read_labelled_volume, read_volume, write_volume

__all__ = [
    "is_image",
    "name_row",
    "read_image",
    "read_labelled_volume",
    "read_table",
    "read_volume",
    "write_table",
    "write_volume",
]
