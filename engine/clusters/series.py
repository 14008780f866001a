"""Columns that form a series, such as years, months or numbered questions, known by their names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import groupby, takewhile
from typing import Literal

import msgspec

from engine.core.formatting import words_of

_SHORTEST_RUN = 3
_SHORTEST_STEM = 3
# The names that a table without a header is given say nothing of what its columns share.
_UNNAMED = re.compile(r"Column \d+")
_YEAR = r"(?<!\d)(?:19|20)\d\d(?!\d)"
_YEAR_WORDS = r"(?<![^\W\d_])(?:year|in|г|год|году|в|за|rok|roce|r|v)(?![^\W\d_])\.?"

Whole = Literal["years", "months", "family"]


class Run(msgspec.Struct, frozen=True, omit_defaults=True):
    """So many neighbours in a series of columns, from `first` to `last`.

    If they are a `whole` that has a word, `stem` is what their names share.
    """

    first: str
    last: str
    count: int
    whole: Whole | None = None
    stem: str = ""


def find_series(names: Sequence[str]) -> dict[str, list[str]]:
    """For each name in a series, the series: a family, or names that differ only in numbers and months."""
    names = [name for name in names if not _UNNAMED.fullmatch(name)]
    by_pattern = defaultdict(list)
    for name in names:
        by_pattern[_pattern(name)].append(name)
    numbered = {
        name: series for series in by_pattern.values() if len(series) >= _SHORTEST_RUN for name in series
    }
    families = find_families(name for name in names if name not in numbered)
    return numbered | {name: family for family in families.values() for name in family}


def find_families(names: Iterable[str]) -> dict[str, list[str]]:
    """Neighbours whose names start with the same words, as MntWines and MntFruits do, by those words."""
    neighbours = (list(alike) for _, alike in groupby(names, lambda name: words_of(name)[0]))
    families = {_shared_start(family): family for family in neighbours if len(family) >= _SHORTEST_RUN}
    return {stem: family for stem, family in families.items() if len(stem) >= _SHORTEST_STEM}


def run_of(names: Sequence[str], series: Sequence[str]) -> Run | None:
    """The run of these neighbours in the series. None if they are too few, or only a part of a family."""
    run, complete = partial(Run, names[0], names[-1], len(names)), len(names) == len(series)
    if len(names) < _SHORTEST_RUN:
        return None
    if len(set(map(_pattern, series))) > 1:
        return run("family", _shared_start(names)) if complete else None
    if complete and len({re.sub(_YEAR, "", name) for name in names}) == 1:
        return run("years", _without_dates(names[0]))
    if complete and all(_months().search(name) for name in names):
        return run("months", _without_dates(_months().sub(" ", names[0])))
    return run()


def _pattern(name: str) -> str:
    return re.sub(r"\d+", "#", _months().sub("#", name)).casefold()


def _shared_start(names: Sequence[str]) -> str:
    shared = takewhile(lambda words: len(set(words)) == 1, zip(*map(words_of, names), strict=False))
    return "".join(words[0] for words in shared).rstrip(" _/-,:")


def _without_dates(name: str) -> str:
    stem = re.sub(f"{_YEAR}|{_YEAR_WORDS}|_", " ", name, flags=re.IGNORECASE)
    stem = " ".join(re.sub(r"\(\s*\)", " ", stem).split()).strip(" ,.:;/-–")
    return stem if len(stem) > 1 else ""


@cache
def _months() -> re.Pattern[str]:
    """A month's name in one of the program's languages, or a month as in 2024-01."""
    from babel.dates import get_month_names

    names = {
        re.escape(name.rstrip("."))
        for language in ("en", "ru", "cs")
        for names in (
            get_month_names("wide", "format", language),
            get_month_names("wide", "stand-alone", language),
            get_month_names("abbreviated", "format", language),
        )
        for name in names.values()
    }
    words = "|".join(sorted(names))
    return re.compile(rf"(?<![^\W\d_])(?:{words})(?![^\W\d_])|{_YEAR}[-/.M](?:0[1-9]|1[0-2])$", re.IGNORECASE)
