"""A small network with one hidden layer, trained by back-propagation to tell clusters apart."""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from engine.core.arrays import Floats, Ints
from engine.core.threads import one_thread

_HIDDEN = 24
_ITERATIONS = 80
# Decay keeps the outputs smooth, so that they drift as a vector moves away from those learnt.
_DECAY = 1e-4

# scikit-learn has just loaded SciPy's own BLAS.
one_thread()


def train_perceptron(vectors: Floats, labels: Ints, rng: np.random.Generator) -> Callable[[Floats], Floats]:
    """A network that takes vectors x inputs to vectors x labels: 1 for a vector's label, else 0."""
    wanted = np.eye(max(2, labels.max() + 1))[labels]
    network = MLPRegressor(
        hidden_layer_sizes=(_HIDDEN,),
        activation="tanh",
        solver="lbfgs",
        alpha=_DECAY,
        max_iter=_ITERATIONS,
        tol=0,
        random_state=int(rng.integers(1 << 31)),
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        outputs: Callable[[Floats], Floats] = network.fit(vectors, wanted).predict
    return outputs
