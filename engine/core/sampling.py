"""Seeded randomness."""

import zlib

import numpy as np

from engine.core.arrays import Ints


def generator(seed: int, purpose: str) -> np.random.Generator:
    """Each purpose has its own stream, so that changing one step does not reshuffle another."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode())])


def sample_indices(length: int, size: int, rng: np.random.Generator) -> Ints:
    """At most `size` distinct positions, in ascending order."""
    if size >= length:
        return np.arange(length)
    return np.sort(rng.choice(length, size, replace=False, shuffle=False))


def thinned(positions: Ints, size: int) -> Ints:
    """At most `size` of them, evenly spread."""
    return positions if size >= len(positions) else positions[np.arange(size) * len(positions) // size]
