"""Merge a layer's synapses one input at a time, and never hold them all.

`neurons.summate` states the sums; these loops get the same values and gradients
in memory of batch × units.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

import keras
from keras import ops

from ifkit._base.arrays import Tensor
from ifkit.fuzzy.connectives import (
    MAXIMUM,
    MINIMUM,
    PROBABILISTIC_SUM,
    Connective,
    Mean,
)

# A factor is held above this, so that the product of the others is the whole over it.
SMALLEST_FACTOR = 1e-12
ITEMS_A_TURN = 4


def merge_input_by_input(
    p: Tensor, w: Tensor, synapse: Connective, summator: Connective
) -> Tensor:
    """Merge the synapses of `p` (..., inputs) and `w` (inputs, units)."""
    precise = keras.backend.result_type(p.dtype, "float32")
    rows = ops.cast(ops.reshape(p, (-1, w.shape[0])), precise)
    merge = _extreme if summator in (MAXIMUM, MINIMUM) else _smooth
    merged = merge(rows, ops.cast(w, precise), synapse, summator)
    return ops.cast(ops.reshape(merged, (*ops.shape(p)[:-1], w.shape[1])), p.dtype)


def _extreme(p: Tensor, w: Tensor, synapse: Connective, summator: Connective) -> Tensor:
    """Find the input that wins, and then compute its synapse alone."""
    beats = ops.greater if summator is MAXIMUM else ops.less
    columns, rows = ops.transpose(ops.stop_gradient(p)), ops.stop_gradient(w)

    def candidate(j: Tensor) -> tuple[Tensor, Tensor]:
        value = synapse.combine(rows[j][None, :], columns[j][:, None])
        return value, ops.zeros_like(value, "int32") + ops.cast(j, "int32")

    def better(one: Any, rival: Any) -> tuple[Tensor, Tensor]:
        winner = ops.where(beats(rival[0], one[0]), rival[1], one[1])
        return summator.combine(one[0], rival[0]), winner

    best, winner = _fold(better, candidate, w.shape[0])
    own_w, own_p = ops.take_along_axis(w, winner, 0), ops.take_along_axis(p, winner, 1)
    return synapse.combine(own_w, own_p) + 0 * ops.stop_gradient(best)  # keeps a NaN


def _smooth(p: Tensor, w: Tensor, synapse: Connective, summator: Connective) -> Tensor:
    """A sum or a product, whose backward pass computes each synapse again."""
    (inputs, units), is_mean = w.shape, isinstance(summator, Mean)
    flip = (lambda x: 1 - x) if summator is PROBABILISTIC_SUM else (lambda x: x)

    def term(weight: Tensor, signal: Tensor) -> Tensor:
        value = flip(synapse.combine(weight, signal))
        return value if is_mean else ops.maximum(value, SMALLEST_FACTOR)

    def pulled(x: Tensor, y: Tensor, pull: Tensor) -> Tensor:
        """What one synapse passes back to x, which is its weight or its input."""
        return (pull if is_mean else pull / term(x, y)) * synapse.slope(x, y)

    @ops.custom_gradient
    def merged(p: Tensor, w: Tensor) -> tuple[Tensor, Callable[..., Any]]:
        columns, fold = ops.transpose(p), ops.add if is_mean else ops.multiply
        total = _fold(fold, lambda j: term(w[j][None, :], columns[j][:, None]), inputs)

        def backward(*args: Tensor, upstream: Tensor = None) -> tuple[Tensor, Tensor]:
            pull = args[0] if upstream is None else upstream  # PyTorch names it
            pull = pull / inputs if is_mean else pull * total
            by_unit, w_by_unit = ops.transpose(pull), ops.transpose(w)
            # Each loop runs along the axis that it sums, since XLA reduces slowly.
            return (
                _fold(
                    ops.add,
                    lambda k: pulled(p, w_by_unit[k][None, :], by_unit[k][:, None]),
                    units,
                ),
                _fold(
                    ops.add,
                    lambda i: pulled(w, p[i][:, None], pull[i][None, :]),
                    ops.shape(p)[0],
                ),
            )

        return total / inputs if is_mean else flip(total), backward

    return merged(p, w)


def _fold[T](merge: Callable[[T, T], T], item: Callable[[Any], T], count: Any) -> T:
    """Merge all items; several a turn, to pass over the total less often."""
    each = ITEMS_A_TURN if isinstance(count, int) else 1
    first = (count - 1) % each + 1 if each > 1 else 1

    def turn(index: Tensor, total: T) -> T:
        places = (first + index * each + i for i in range(each))
        return reduce(merge, map(item, places), total)

    start = reduce(merge, map(item, range(first)))
    return ops.fori_loop(0, (count - first) // each, turn, start)
