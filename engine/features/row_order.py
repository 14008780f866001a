"""An order of the rows that looks random but follows from their values alone.

Samples are drawn in this order, so they hold the same rows however the file is sorted, and mostly the same
rows after a few are added or dropped.
"""

import zlib
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Ints
from engine.core.threads import in_threads, spans
from engine.features.roles import ColumnPlan
from engine.tables.table import Column, Table, category_key

Hashes = NDArray[np.uint64]

_BLOCK_ROWS = 1 << 15


def shuffled_rows(table: Table, plans: Sequence[ColumnPlan]) -> Ints:
    """The positions of all rows, by a hash of their inputs. The columns' names and order have no say."""
    sources = [_bits(table.column(plan.name)) for plan in plans if plan.role == "input"]

    def hash_block(span: slice) -> Hashes:
        total = np.zeros(span.stop - span.start, np.uint64)
        for bits in sources:
            total += _mixed(bits(span))
        return total

    hashes = np.concatenate(list(in_threads(hash_block, spans(table.n_rows, _BLOCK_ROWS))))
    order = np.argsort(hashes)
    is_first = np.append(True, np.diff(hashes[order]) != 0)
    if is_first.all():
        return order
    # Rows with the same values in other columns tie too. A salt from each column's content orders them.
    is_tied = ~(is_first & np.append(is_first[1:], True))
    tied = np.sort(order[is_tied])
    shared, own = hashes[tied], np.zeros(len(tied), np.uint64)
    for bits in sources:
        values = bits(tied)
        own += _mixed(values ^ _mixed(values + shared).sum())
    order[is_tied] = tied[np.lexsort((own, shared))]
    # Tied rows would all be drawn or all be left, so each one's own number goes into its hash.
    places = np.arange(len(order))
    copies = (places - np.maximum.accumulate(places * is_first)).astype(np.uint64)
    return order[np.argsort(hashes[order] + _mixed(copies), kind="stable")]


def _bits(column: Column) -> Callable[[slice | Ints], Hashes]:
    """Gives 64 bits for the value in each of some rows."""
    if column.kind == "number" or column.order:
        numbers = column.numbers
        # Adding 0 turns -0 into 0. A gap has many bit patterns, and infinity has one.
        return lambda rows: np.fmin(numbers[rows] + 0.0, np.inf, dtype=np.float64).view(np.uint64)
    codes, levels = column.categories
    of_level = np.array([*map(_text_hash, levels), 0], np.uint64)
    return lambda rows: of_level[codes[rows]]


def _text_hash(text: str) -> np.uint64:
    return np.uint64(zlib.crc32(category_key(text).encode(errors="replace")) * 0x9E3779B1)


def _mixed(values: Hashes) -> Hashes:
    """The finaliser of SplitMix64 (Steele, Lea and Flood, 2014). It keeps 0."""
    mixed: Hashes = (values ^ (values >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> 27
    mixed *= np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> 31
    return mixed
