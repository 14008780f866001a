"""A column of categories within each cluster."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from engine.clusters.profiles.membership import Membership, against_rest, as_shares, with_whole
from engine.core.arrays import Floats, Ints, cross_counts
from engine.features.yes_no import ANSWERS
from engine.tables.table import Column, category_key

Side = Literal["only", "or_lower", "or_higher"]


class Answer(NamedTuple):
    """A category's level or, on a scale, that level and all those on one side of it."""

    level: int
    side: Side = "only"


@dataclass(frozen=True)
class CategoryProfile:
    """A column of categories, or of just two numbers, within each cluster."""

    column: Column
    membership: Membership

    @property
    def levels(self) -> tuple[str, ...]:
        return self.column.categories.levels

    @cached_property
    def yes_level(self) -> int | None:
        """The level that means yes, if the column is a flag."""
        return yes_level(self.levels)

    @cached_property
    def scale(self) -> list[int]:
        """The levels of an ordered category from low to high; empty for any other."""
        return list(range(len(self.column.order)))

    @cached_property
    def counts(self) -> Floats:
        """Clusters x levels."""
        return cross_counts(
            self.membership.labels, self.column.categories.codes, self.membership.count, len(self.levels)
        ).astype(float)

    @cached_property
    def distributions(self) -> Floats:
        return as_shares(with_whole(self.counts))

    @cached_property
    def answers(self) -> list[Answer]:
        """Every level, and on a scale every end that is more than one level."""
        sides: tuple[Side, ...] = ("or_lower", "or_higher")
        ends = [Answer(level, side) for side in sides for level in self.scale[1:-1]]
        return [*map(Answer, range(len(self.levels))), *ends]

    def covered(self, answer: Answer) -> list[int]:
        """The levels that make up the answer."""
        if answer.side == "only":
            return [answer.level]
        return self.scale[: answer.level + 1] if answer.side == "or_lower" else self.scale[answer.level :]

    def shares(self, answer: Answer) -> Floats:
        """The answer's share of the rows that have a value; NaN where none has."""
        shares = self.distributions[:, self.covered(answer)].sum(axis=1)
        return np.where(self.distributions.any(axis=1), shares.round(12), np.nan)

    @cached_property
    def _excess(self) -> Floats:
        own, rest = against_rest(self.counts)
        return own - rest

    def excess(self, answer: Answer) -> Floats:
        """The answer's share in each cluster less its share elsewhere: Cliff's delta for giving it."""
        excess: Floats = self._excess[:, self.covered(answer)].sum(axis=1)
        return excess

    @cached_property
    def _excess_by_answer(self) -> Floats:
        return np.column_stack([self.excess(answer) for answer in self.answers]).round(12)

    @property
    def commonest(self) -> Ints:
        """-1 where there is no value."""
        return np.where(self.distributions.any(axis=1), self.distributions.argmax(axis=1), -1)

    def marked(self, cluster: int) -> Answer:
        """The answer that the cluster has most in excess of the other rows."""
        return self.answers[int(self._excess_by_answer[cluster].argmax())]

    @property
    def separations(self) -> Floats:
        separations: Floats = self._excess_by_answer.max(axis=1)
        return separations


def yes_level(levels: tuple[str, ...]) -> int | None:
    """Of two levels that mean yes and no, the position of yes; None for any others."""
    meanings = [ANSWERS.get(category_key(level)) for level in levels[:3]]
    return meanings.index(1) if meanings in ([0, 1], [1, 0]) else None
