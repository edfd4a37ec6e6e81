"""Merge a layer's synapses one input at a time, and never hold them all.

`neurons.summate` states the sums; these loops get the same values and gradients
in memory of batch × units.
"""

from collections.abc import Callable
from typing import Any

import keras
from keras import ops

from ifkit.arrays import Tensor
from ifkit.connectives import MAXIMUM, MINIMUM, PROBABILISTIC_SUM, Connective, Mean

# A factor is held above this, so that the product of the others is the whole over it.
SMALLEST_FACTOR = 1e-12


def merge_in_turn(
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
    operands = _operands(ops.stop_gradient(p), ops.stop_gradient(w))

    def step(j: Tensor, state: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
        best, winner = state
        rival = synapse.combine(*operands(j))
        winner = ops.where(beats(rival, best), ops.cast(j, "int32"), winner)
        return summator.combine(best, rival), winner

    first = synapse.combine(*operands(0))
    start = first, ops.zeros_like(first, "int32")
    best, winner = ops.fori_loop(1, w.shape[0], step, start)
    own_w, own_p = ops.take_along_axis(w, winner, 0), ops.take_along_axis(p, winner, 1)
    return synapse.combine(own_w, own_p) + 0 * ops.stop_gradient(best)  # keeps a NaN


def _smooth(p: Tensor, w: Tensor, synapse: Connective, summator: Connective) -> Tensor:
    """A sum or a product, whose backward pass computes each synapse again."""
    inputs, is_mean = w.shape[0], isinstance(summator, Mean)
    flip = (lambda x: 1 - x) if summator is PROBABILISTIC_SUM else (lambda x: x)
    fold = ops.add if is_mean else ops.multiply

    def term(w_j: Tensor, p_j: Tensor) -> Tensor:
        value = flip(synapse.combine(w_j, p_j))
        return value if is_mean else ops.maximum(value, SMALLEST_FACTOR)

    @ops.custom_gradient
    def merged(p: Tensor, w: Tensor) -> tuple[Tensor, Callable[..., Any]]:
        operands = _operands(p, w)
        total = ops.fori_loop(
            1, inputs, lambda j, x: fold(x, term(*operands(j))), term(*operands(0))
        )

        def backward(*args: Tensor, upstream: Tensor = None) -> tuple[Tensor, Tensor]:
            pull = args[0] if upstream is None else upstream  # PyTorch names it
            pull = pull / inputs if is_mean else pull * total

            def step(_: Any, both: tuple[Tensor, Tensor]) -> tuple[Any, Any]:
                w_j, p_j = both[0][None, :], both[1][:, None]
                own = pull if is_mean else pull / term(w_j, p_j)
                on_w = ops.sum(own * synapse.slope(w_j, p_j), axis=0)
                found = on_w, ops.sum(own * synapse.slope(p_j, w_j), axis=1)
                return found, found  # TensorFlow's scan needs the two alike

            stacks = w, ops.transpose(p)
            _, (on_w, on_p) = ops.scan(step, tuple(x[0] for x in stacks), stacks)
            return ops.transpose(on_p), on_w

        return total / inputs if is_mean else flip(total), backward

    return merged(p, w)


def _operands(p: Tensor, w: Tensor) -> Callable[[Tensor], tuple[Tensor, Tensor]]:
    """Return the function from j to its weights (1, units) and inputs (batch, 1)."""
    columns = ops.transpose(p)
    return lambda j: (w[j][None, :], columns[j][:, None])
