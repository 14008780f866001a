"""A small network with one hidden layer, trained by back-propagation to tell clusters apart."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from engine.core.arrays import Floats, Ints

_HIDDEN = 24
_ITERATIONS = 80
# Decay keeps the outputs smooth, so that they drift as a vector moves away from those learnt.
_DECAY = 1e-4


@dataclass(frozen=True)
class Perceptron:
    hidden: Floats
    output: Floats

    def outputs(self, vectors: Floats) -> Floats:
        return _with_bias(np.tanh(_with_bias(vectors) @ self.hidden)) @ self.output


def train_perceptron(vectors: Floats, labels: Ints, rng: np.random.Generator) -> Perceptron:
    """One output a label, which should be 1 for that label's vectors and 0 for the others."""
    inputs, wanted = _with_bias(vectors), np.eye(labels.max() + 1)[labels]
    cut = inputs.shape[1] * _HIDDEN

    def unpack(flat: Floats) -> Perceptron:
        return Perceptron(flat[:cut].reshape(-1, _HIDDEN), flat[cut:].reshape(_HIDDEN + 1, -1))

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        network = unpack(flat)
        active = _with_bias(np.tanh(inputs @ network.hidden))
        misses = active @ network.output - wanted
        passed_back = (misses @ network.output.T * (1 - active**2))[:, :-1]
        gradient = np.concatenate([(inputs.T @ passed_back).ravel(), (active.T @ misses).ravel()])
        return float((misses**2).sum() + _DECAY * flat @ flat) / 2, gradient + _DECAY * flat

    start = rng.normal(0, 0.5, cut + (_HIDDEN + 1) * wanted.shape[1])
    return unpack(
        minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS}).x
    )


def _with_bias(vectors: Floats) -> Floats:
    return np.column_stack([vectors, np.ones(len(vectors))])
