"""Muscle activity (EMG) and knee angle, recorded or simulated."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ifkit._base.arrays import Floats
from ifkit._base.validation import count
from ifkit.datasets import downloads
from ifkit.fuzzy.membership import MinMax, Sigmoid

RATE = 1000  # samples a second


@dataclass(frozen=True)
class Recording:
    """One subject: the rectus femoris EMG in mV, and knee flexion in degrees."""

    subject: int
    signal: Floats
    angle: Floats

    @property
    def seconds(self) -> Floats:
        """The time of each sample."""
        return np.arange(len(self.signal)) / RATE

    def envelope(self, milliseconds: int = 200) -> Floats:
        """Return the root mean square of the latest `milliseconds`, in mV."""
        window = count("milliseconds", milliseconds) * RATE // 1000
        power = pd.Series(self.signal**2).rolling(window, min_periods=1).mean()
        return np.sqrt(power.to_numpy())


@dataclass(frozen=True)
class EMG:
    """Ten subjects' recordings, and a sentence that says where they come from."""

    recordings: list[Recording]
    real: bool
    source: str

    def samples(self, n: int = 1428) -> pd.DataFrame:
        """Return `n` evenly spaced moments: subject, seconds, envelope and angle.

        The envelope is scaled to [0, 1] within each subject, as a device is
        calibrated to its wearer.
        """
        moments = pd.concat(
            pd.DataFrame(
                {
                    "subject": r.subject,
                    "seconds": r.seconds,
                    "envelope": MinMax()(r.envelope()),
                    "angle": r.angle,
                }
            )
            for r in self.recordings
        )
        if count("n", n) > len(moments):
            raise ValueError(f"n must be at most {len(moments)}, got {n}")
        rows = np.linspace(0, len(moments) - 1, n).round().astype(int)
        return moments.iloc[rows].reset_index(drop=True)


def emg(simulated: bool = False) -> EMG:
    """Load the real recordings if they have been fetched, else simulate ten.

    >>> emg(simulated=True).samples().shape
    (1428, 4)
    """
    folder = None if simulated else downloads.locate("emg")
    if folder is None:
        return EMG(
            [_simulate(subject) for subject in range(1, 11)],
            real=False,
            source="simulated EMG of ten subjects, built into ifkit "
            "(`ifkit fetch` gets the real recordings)",
        )
    return EMG(
        [_read(folder / file) for file in downloads.registry("emg")],
        real=True,
        source="real EMG of ten subjects, from the UCI EMG dataset in Lower Limb "
        "(Sanchez and Sotelo, 2014, CC BY 4.0)",
    )


def motor_command(envelope: ArrayLike) -> Floats:
    """Simulate a controller: 0.05 + 0.9 · sigmoid(9 (envelope − 0.45)).

    >>> motor_command([0, 0.45, 1]).round(3)
    array([0.065, 0.5  , 0.944])
    """
    return 0.05 + 0.9 * Sigmoid(center=0.45, slope=9)(envelope)


def split(n: int, seed: int) -> dict[str, NDArray[np.intp]]:
    """Deal `n` indices at random: 70% training, 20% test, 10% validation.

    >>> {part: len(rows) for part, rows in split(1428, seed=0).items()}
    {'training': 1000, 'test': 285, 'validation': 143}
    """
    order = np.random.default_rng(seed).permutation(count("n", n))
    parts = np.split(order, [round(0.7 * n), round(0.9 * n)])
    return dict(zip(("training", "test", "validation"), parts, strict=True))


def _read(path: Path) -> Recording:
    # Each file ends in an empty row, and two of them in a short row as well.
    table = pd.read_csv(path, sep="\t", skiprows=7, header=None).dropna()
    angle = table[4].to_numpy()
    # Four subjects' files give flexion with a minus sign.
    angle = angle * np.sign(np.median(angle))
    return Recording(
        int(path.name.removesuffix("Nsen.txt")), table[0].to_numpy(), angle
    )


def _simulate(subject: int) -> Recording:
    """Noise whose size follows the effort of straightening the knee four times."""
    rng = np.random.default_rng(subject)
    period = rng.uniform(3.5, 5.0)
    seconds = np.arange(int(4 * period * RATE)) / RATE
    lift = np.sin(np.pi * seconds / period) ** 4
    # The muscle fires ahead of the movement, and harder on some lifts than others.
    effort = np.sin(np.pi * (seconds + 0.15) / period) ** 6
    effort *= rng.uniform(0.6, 1.0, 4)[(seconds // period).astype(int)]
    size = 0.003 + rng.uniform(0.03, 0.2) * effort
    bent, straight = rng.uniform(60, 85), rng.uniform(0, 20)
    return Recording(subject, rng.normal(0, size), bent + (straight - bent) * lift)
