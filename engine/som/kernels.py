"""Compiled row-by-row loops of the online rule. Serial: numba's parallel layer is not safe under threads.

Weights are held as features x cells, so that the inner loops run along the cells and vectorise.
"""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np

from engine.core.arrays import Floats, Ints

Function = TypeVar("Function", bound=Callable[..., Any])

_CHECKSUM = f"{zlib.crc32(Path(__file__).read_bytes()):08x}"


def compiled(function: Function) -> Function:
    """The function compiled by numba, cached on disk, and free of the interpreter lock.

    It may call compiled functions of its own file and of this one.
    """
    # numba's cache holds the callees' code, yet watches only the caller's file. It names its files after the
    # function, so with this file's checksum in the name a change here never finds old code.
    function.__qualname__ += f"_{_CHECKSUM}"
    return cast(Function, numba.njit(nogil=True, cache=True, fastmath={"contract"})(function))


@compiled
def unpack_row(packed: Floats, gappy: Ints, values: Floats, present: Floats) -> None:
    """Fill `values` and `present` from one packed row."""
    for feature in range(len(values)):
        values[feature] = packed[feature]
    for mark in range(len(gappy)):
        present[gappy[mark]] = packed[len(values) + mark]


@compiled
def measure_cells(weights: Floats, values: Floats, present: Floats, squares: Floats) -> None:
    """Fill `squares` with the row's squared distance to every cell."""
    squares[:] = 0
    for feature in range(len(values)):
        if present[feature]:
            value, line = values[feature], weights[feature]
            for cell in range(len(squares)):
                offset = line[cell] - value
                squares[cell] += offset * offset


@compiled
def least(squares: Floats) -> int:
    """The position of the smallest of these non-negative float32 values."""
    # Non-negative floats order like their bits, and an integer minimum vectorises where argmin does not.
    bits = squares.view(np.int32)
    lowest = bits[0]
    for cell in range(len(bits)):
        lowest = min(lowest, bits[cell])
    first = np.int32(len(bits))
    for cell in range(len(bits)):
        first = min(first, np.int32(cell) if bits[cell] == lowest else np.int32(len(bits)))
    return int(first)


@compiled
def online_steps(
    weights: Floats,
    packed: Floats,
    gappy: Ints,
    order: Ints,
    pulls: Floats,
    wrap: bool,
    wins: Ints,
    anchor: Floats,
    blend: Floats,
) -> Floats:
    """Show the rows in `order`, moving `weights` in place. Gives the last row's squared distances.

    Those of the cells that sat out are infinite.

    `pulls[y % 2, x]` holds rate * influence for the lattice lines around a winner at (x, y); with `wrap`,
    those beyond one edge come in at the other. `wins` is empty without a conscience. `blend` is each step's
    share of the row against `anchor`, or empty for all of it.
    """
    n_features, n_cells = weights.shape
    width = pulls.shape[1]
    reach = (pulls.shape[2] - width) // 2
    values, present = np.empty(n_features, np.float32), np.ones(n_features, np.float32)
    squares = np.empty(n_cells, np.float32)
    total_wins = wins.sum()
    turns = 1 if wrap else 0
    for step in range(len(order)):
        unpack_row(packed[order[step]], gappy, values, present)
        if len(blend):
            for feature in range(n_features):
                values[feature] = anchor[feature] + blend[step] * (values[feature] - anchor[feature])
        measure_cells(weights, values, present, squares)
        for cell in range(len(wins)):
            if wins[cell] * n_cells > total_wins:
                squares[cell] = np.inf
        winner = least(squares)
        if len(wins):
            wins[winner] += 1
            total_wins += 1
        y, x = divmod(winner, width)
        for turn in range(-turns, turns + 1):
            origin = y * width - reach + turn * n_cells
            first, last = max(origin, 0), min(origin + pulls.shape[2], n_cells)
            if first >= last:
                continue
            pull = pulls[y % 2, x, first - origin : last - origin]
            for feature in range(n_features):
                if present[feature]:
                    value, line = values[feature], weights[feature, first:last]
                    for cell in range(len(line)):
                        line[cell] += pull[cell] * (value - line[cell])
    return squares
