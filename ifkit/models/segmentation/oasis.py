"""The trained model that comes with the package."""

from importlib.resources import files

import keras

from ifkit.volumes import Card

SHIPPED = files("ifkit.data") / "models" / "oasis-unet.keras"
# What the study `mri-best` writes into that file.
OASIS_CARD = Card(
    classes=("background", "CSF", "GM", "WM"),
    codes=(0, 1, 2, 3),
    scaling="oasis",
    voxel_mm=(1.0, 1.0, 1.0),
    centred=True,
    mid_brain_only=True,
)


def oasis_unet() -> keras.Model:
    """Load the small U-Net that the study `mri-best` trained on OASIS.

    Run it with `segment_file`, or as `segment_volume(model,
    volumes.prepare_oasis(image, outline))`. It was trained on 32 axial slices through
    the middle of each brain, at 1 mm, and has been scored on no other kind of real
    scan. So it refuses a whole brain, a slab from the top or the base, a head with
    its skull, and a scan whose white matter is dark.

    >>> oasis_unet().input_shape
    (None, None, None, 8)
    """
    return keras.saving.load_model(str(SHIPPED))
