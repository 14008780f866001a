"""The ways in which a table spells the categories that a condition lists.

SQL and spreadsheets compare texts as they stand, so "Gold", "gold" and "Gold " must each be named.
"""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from engine.rules.conditions import Among
from engine.rules.questions import GAP
from engine.tables.entries import to_numpy, whole_text
from engine.tables.table import Column

_TRUTHS = {"true": True, "истина": True, "pravda": True, "false": False, "ложь": False, "nepravda": False}


class Spellings(NamedTuple):
    """The entries to look for, and whether an empty one is among them.

    `typed` are the numbers and truth values that a program may have made of the `texts` on loading them.
    """

    texts: list[str]
    typed: list[float | bool]
    empty: bool


class Speller:
    """Spells conditions out. It goes through each column once."""

    def __init__(self) -> None:
        self._codes_of = cache(_codes_by_spelling)

    def listed(self, condition: Among) -> Spellings:
        """The entries for which the condition holds or, if it is negated, fails."""
        wanted = {*condition.codes, GAP} if condition.gaps != condition.negated else set(condition.codes)
        codes = self._codes_of(condition.column)
        texts = [text for text, code in codes.items() if text and code in wanted]
        others = {_typed(text) for text, code in codes.items() if code not in wanted}
        typed = [value for value in dict.fromkeys(map(_typed, texts)) if value is not None]
        return Spellings(texts, [value for value in typed if value not in others], codes[""] in wanted)


def _codes_by_spelling(column: Column) -> dict[str, int]:
    if column.aside is not None:  # such a row may be spelt like others, but has no category
        column = column.take(~column.aside)
    text = whole_text(column.entries).fill_null("")
    distinct = pc.unique(text)
    codes = np.empty(len(distinct), np.int32)
    codes[to_numpy(pc.index_in(text, distinct))] = column.categories.codes
    found = sorted(zip(distinct.to_pylist(), codes.tolist(), strict=True), key=lambda pair: pair[::-1])
    unmet = {level: code for code, level in enumerate(column.order) if code not in codes}
    # Some programs trim the entries as they load them.
    return {"": GAP} | {spelling.strip(): code for spelling, code in found} | dict(found) | unmet


def _typed(text: str) -> float | bool | None:
    text = text.strip().lower()
    return (
        float(text.replace(",", "."))
        if re.fullmatch(r"[-+]?[0-9]+([.,][0-9]+)?", text)
        else _TRUTHS.get(text)
    )
