"""Whole networks in Keras, and the loops that train them."""

from ifkit.models.diagnosis import diagnose
from ifkit.models.estimate_callback import IFEstimate
from ifkit.models.if_network import alternating_ifdnn, ifdnn, predict_pairs
from ifkit.models.inception import inception_v3
from ifkit.models.modular import grad_cam, modular_inception, module_outputs
from ifkit.models.modular_training import train_modules
from ifkit.models.ordinary import ordinary_network
from ifkit.models.segmenter import segment, train_segmenter
from ifkit.models.training import train
from ifkit.models.unets import unet, unet_plus_plus
from ifkit.models.volume_segmenter import (
    oasis_unet,
    segment_file,
    segment_volume,
    train_on_volumes,
)

__all__ = [
    "IFEstimate",
    "alternating_ifdnn",
    "diagnose",
    "grad_cam",
    "ifdnn",
    "inception_v3",
    "modular_inception",
    "module_outputs",
    "oasis_unet",
    "ordinary_network",
    "predict_pairs",
    "segment",
    "segment_file",
    "segment_volume",
    "train",
    "train_modules",
    "train_on_volumes",
    "train_segmenter",
    "unet",
    "unet_plus_plus",
]
