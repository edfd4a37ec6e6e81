"""The models that `ifdnn-calibrated` compares, each from degrees to a degree."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, Ridge

from ifkit._base.arrays import Floats
from ifkit.fuzzy.fuzzification import defuzzify
from ifkit.fuzzy.pairs import IFP
from ifkit.studies.ifdnn.one_input import (
    OUTPUT_NEGATION,
    UNIT,
    input_pairs,
    output_pairs,
)

if TYPE_CHECKING:
    import keras

# Takes training inputs, their targets, new inputs and a seed, and answers the new ones.
type Regressor = Callable[[Floats, Floats, Floats, int], Floats]

HIDDEN = [8, 8, 8]
BATCH_SIZE = 64


def constant() -> Regressor:
    return _scikit_learn(lambda _: DummyRegressor())


def line() -> Regressor:
    """A straight line on the first input: the rectus femoris, now."""
    regressor = _scikit_learn(lambda _: LinearRegression())
    return lambda x, y, new, seed: regressor(x[:, :1], y, new[:, :1], seed)


def ridge(alpha: float) -> Regressor:
    return _scikit_learn(lambda _: Ridge(alpha))


def trees(max_depth: int, max_features: float) -> Regressor:
    return _scikit_learn(
        lambda seed: HistGradientBoostingRegressor(
            max_depth=max_depth, max_features=max_features, random_state=seed
        )
    )


def ordinary(steps: int, learning_rate: float) -> Regressor:
    from ifkit import models

    network = _Network(models.ordinary_network, steps, learning_rate)
    # tanh units learn best from inputs around zero.
    return lambda x, y, new, seed: network(2 * x - 1, y, 2 * new - 1, seed)


def learned(steps: int, learning_rate: float) -> Regressor:
    from ifkit import models

    return _on_pairs(_Network(models.ifdnn, steps, learning_rate))


def one_formula(formula: str, steps: int, learning_rate: float) -> Regressor:
    from ifkit import models

    def build(widths: list[int]) -> keras.Sequential:
        return models.ifdnn(
            widths, synapse=formula, summator=formula, transfer="linear"
        )

    return _on_pairs(_Network(build, steps, learning_rate))


def mixed_formulas(
    alternating: bool, negated: bool, steps: int, learning_rate: float
) -> Regressor:
    """The two strong formulas; `negated` gives the network ¬p beside each input p."""
    from ifkit import models

    def build(widths: list[int]) -> keras.Sequential:
        network = (
            models.alternating_ifdnn(widths)
            if alternating
            else models.ifdnn(widths, summator="strongly_optimistic", transfer="linear")
        )
        for layer in network.layers:
            _start_unsaturated(layer)
        return network

    return _on_pairs(_Network(build, steps, learning_rate), negated)


REGRESSORS: dict[str, Callable[..., Regressor]] = {
    make.__name__: make
    for make in (
        *(constant, line, ridge, trees),
        *(ordinary, one_formula, mixed_formulas, learned),
    )
}


def _start_unsaturated(layer: Any) -> None:
    """Lean the weights towards "off", or a product of m synapses starts at 0 or 1.

    Off is ⟨0, 1⟩ under a strongly optimistic summator, and ⟨1, 0⟩ under its dual.
    """
    off = [0, 1, 0] if layer.summator == "strongly_optimistic" else [1, 0, 0]
    lean = np.log(2 * layer.kernel.shape[0]) * np.array(off)
    layer.set_weights([logits + lean for logits in layer.get_weights()])


def _scikit_learn(make: Callable[[int], Any]) -> Regressor:
    return lambda x, y, new, seed: make(seed).fit(x, y).predict(new)


def _on_pairs(network: _Network, negated: bool = False) -> Regressor:
    def inputs(x: Floats) -> Floats:
        p = input_pairs(x)
        return np.hstack([q.to_array() for q in ((p, ~p) if negated else (p,))])

    def regressor(x: Floats, y: Floats, new: Floats, seed: int) -> Floats:
        answer = network(inputs(x), output_pairs(y).to_array(), inputs(new), seed)
        return defuzzify(IFP.from_array(answer), UNIT, OUTPUT_NEGATION)

    return regressor


class _Network:
    """Trains a network from scratch at each call, but compiles it only once.

    `models.train` would compile it for every subject and seed, which takes several
    times as long as the training.
    """

    def __init__(
        self,
        build: Callable[[list[int]], keras.Sequential],
        steps: int,
        learning_rate: float,
    ) -> None:
        self.build, self.steps, self.learning_rate = build, steps, learning_rate
        self.model: Any = None

    def __call__(self, x: Floats, y: Floats, new: Floats, seed: int) -> Floats:
        import keras

        keras.utils.set_random_seed(seed)
        fresh = self.build([x.shape[1], *HIDDEN, 1])
        if self.model is None:
            self._compile(fresh)
        self.model.set_weights(fresh.get_weights())
        self.model.optimizer.set_weights(self.fresh_optimizer)
        rows = np.random.default_rng(seed).choice(len(x), self.steps * BATCH_SIZE)
        inputs, targets = (a.astype(np.float32)[rows] for a in (x, y[:, None]))
        self.model.fit(inputs, targets, BATCH_SIZE, shuffle=False, verbose=0)
        return keras.ops.convert_to_numpy(self.model(new))[:, 0]

    def _compile(self, model: keras.Sequential) -> None:
        import keras

        from ifkit.layers import rmse
        from ifkit.models.training import warmup_cosine_decay

        schedule = warmup_cosine_decay(self.learning_rate, self.steps)
        model.compile(
            keras.optimizers.Adam(schedule, beta_2=0.99),
            loss=rmse,
            steps_per_execution=self.steps,
            jit_compile=keras.backend.backend() != "torch",
        )
        model.optimizer.build(model.trainable_variables)
        self.fresh_optimizer = [v.numpy() for v in model.optimizer.variables]
        self.model = model
