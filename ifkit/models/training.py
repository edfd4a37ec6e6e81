"""What the three training loops share."""

import gc
from typing import Any

import keras
import pandas as pd

from ifkit._base.progress import progress

# Keras spends longer on starting an epoch than on a hundred steps of a small
# network. So each of its epochs is one round of many steps, run in one call.
ROUNDS = 40


def free_compiled_steps(model: keras.Model) -> None:
    """They hold tens of megabytes, and Keras remakes them on demand."""
    model.train_function = model.test_function = None
    gc.collect()


def warmup_cosine_decay(
    peak: float, steps: int
) -> keras.optimizers.schedules.CosineDecay:
    """A learning rate that rises over 5% of the steps, then falls to zero."""
    return keras.optimizers.schedules.CosineDecay(
        0.0, 0.95 * steps, warmup_target=peak, warmup_steps=0.05 * steps
    )


def history_table(history: dict[str, list[float]], per_round: int) -> pd.DataFrame:
    """Return the `loss` and any `val_loss` of Keras's history, indexed by step."""
    losses = pd.DataFrame(history).filter(["loss", "val_loss"])
    return losses.set_axis(pd.Index((losses.index + 1) * per_round, name="step"))


class ProgressBar(keras.callbacks.Callback):
    """Moves a bar at the end of each of Keras's epochs, and shows the latest loss."""

    def __init__(self, description: str, rounds: int) -> None:
        super().__init__()
        self.description, self.rounds = description, rounds

    def on_train_begin(self, logs: dict[str, Any] | None = None) -> None:
        self.bar = progress(None, self.description, "round", total=self.rounds)

    def on_epoch_end(self, epoch: int, logs: dict[str, Any] | None = None) -> None:
        if logs and "loss" in logs:
            self.bar.set_postfix(loss=float(logs["loss"]), refresh=False)
        self.bar.update()

    def on_train_end(self, logs: dict[str, Any] | None = None) -> None:
        self.bar.close()
