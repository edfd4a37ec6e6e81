"""Networks at work, and in training."""

from pathlib import Path

import numpy as np

from benchmarks.sized import Calls, pairs, rng
from ifkit import tables, volumes
from ifkit._base.logs import fast_convolutions

fast_convolutions()

from ifkit import models  # noqa: E402


def on_networks(times: int, folder: Path) -> Calls:
    network, x = models.ifdnn([4, 8, 1]), pairs(4000 * times, 4)
    unet = models.unet(4, width=4, channels=8)
    volume = volumes.standardize(rng.random((4 * times, 64, 64)))
    modular = models.modular_inception(2, (), size=75, cut="mixed0", weights=None)
    images = rng.integers(0, 256, (64 * times, 75, 75), np.uint8)
    ill, tissues = np.arange(len(images)) % 2, rng.integers(0, 4, volume.shape)
    models.train_modules(modular, images, ill, (images, ill), epochs=1, copies=0)
    return {
        "predict_pairs": lambda: models.predict_pairs(network, x),
        "segment_volume": lambda: models.segment_volume(unet, volume),
        "diagnose": lambda: models.diagnose(modular, images, ["a", "b"]),
        "grad_cam": lambda: models.grad_cam(modular, images),
        "train, 200 steps": lambda: models.train(network, x, x[:, :1], steps=200),
        "IFDNNRegressor.fit, 200 steps": lambda: tables.IFDNNRegressor(steps=200).fit(
            x.mu, x.nu[:, 0]
        ),
        "train_on_volumes, 20 steps": lambda: models.train_on_volumes(
            unet, [volume], [tissues], steps=20
        ),
        "train_modules, 2 epochs": lambda: models.train_modules(
            modular, images, ill, (images, ill), epochs=2, copies=0
        ),
    }
