"""How strong the border between two clusters is, in standard deviations of chance."""

import math
from dataclasses import dataclass

import numpy as np

from engine.clusters.links import Links
from engine.clusters.region import Region
from engine.clusters.survey import Survey
from engine.clusters.valley import valley_between
from engine.core.arrays import Floats, Ints

# The strength of a border that no link crosses.
GAP = 10.0
# Given enough rows any dent is significant, but one that keeps this share of the peak parts nothing.
_SHALLOW = 0.85
# Seen along a straight line, an evenly filled bend has a dent of its own.
_SHALLOW_IN_A_BEND = 0.55
# Between two hills there is one place to cut. A plateau or a strand has many, and one is thin by luck.
_PLATEAU_LUCK = 2.0
_STRAND_LUCK = 1.1
_NECK_LUCK = 0.2
# A clump of this many rows turns up anywhere, so its border loses a whole standard deviation.
_CHANCE_CLUMP = 8


@dataclass(frozen=True)
class Borders:
    survey: Survey
    links: Links

    def regions(self, labels: Ints) -> list[Region]:
        members = self.survey.members(labels)
        return [Region(self.survey, np.flatnonzero(labels == at), rows) for at, rows in enumerate(members)]

    def weakest(self, labels: Ints) -> float:
        regions, between = self.regions(labels), np.triu(self.links.between(labels), 1)
        pairs, weakest = np.argwhere(between), GAP
        # The most linked border is the likeliest to end the search.
        for first, second in pairs[np.argsort(-between[between > 0], kind="stable")]:
            weakest = min(weakest, self.strength(regions[first], regions[second]))
            if not weakest:
                break
        return weakest

    def strength(self, first: Region, second: Region) -> float:
        """The two must be linked."""
        links = self.links.strengths[first.sites[:, None], second.sites]
        measure = self._between_curved if first.is_curved or second.is_curved else self._between_straight
        return max(0.0, measure(first, second, links))

    def _between_straight(self, first: Region, second: Region, links: Floats) -> float:
        valley = valley_between(first, second)
        if (depth := valley.depth(_SHALLOW)) <= 0:
            return 0.0
        ours, theirs = self.survey.centres[first.sites], self.survey.centres[second.sites]
        if _is_bend(
            first, second, (links.sum(axis=1) @ ours + links.sum(axis=0) @ theirs) / (2 * links.sum())
        ):
            depth = valley.depth(_SHALLOW_IN_A_BEND)
        depth -= (_CHANCE_CLUMP / min(len(first.members), len(second.members))) ** 2
        return depth - _PLATEAU_LUCK * _flatness(first, second)

    def _between_curved(self, first: Region, second: Region, links: Floats) -> float:
        """A valley between the straight parts about the strongest link, or a neck of few links."""
        here, there = np.unravel_index(links.argmax(), links.shape)
        contact = self.survey.centres[[first.sites[here], second.sites[there]]].mean(axis=0)
        arms = first.straight_near(contact), second.straight_near(contact)
        depth = valley_between(*arms).depth(_SHALLOW_IN_A_BEND) - _PLATEAU_LUCK * _flatness(*arms)
        # Counted in rows, whose square root has a standard deviation of a half.
        waist = min(self._waist(first, contact), self._waist(second, contact))
        neck = 2 * (math.sqrt(waist) - math.sqrt(links.sum())) / math.sqrt(self.links.of_a_row)
        return max(depth - _STRAND_LUCK, neck - _NECK_LUCK)

    def _waist(self, region: Region, contact: Floats) -> float:
        """The links that an ordinary cut through the region severs."""
        half = region.near(contact, 0.5).sites
        return float(self.links.strengths[half[:, None], np.setdiff1d(region.sites, half, True)].sum())


def _flatness(first: Region, second: Region) -> float:
    return min(1, max(0, (first.flatness + second.flatness) / 2))


def _is_bend(first: Region, second: Region, contact: Floats) -> bool:
    """Whether the two meet well off the line between their means, as the arms of a V do."""
    along = (second.mean - first.mean) / (np.linalg.norm(second.mean - first.mean) or 1)
    offset, covariance = contact - first.mean, (first.covariance + second.covariance) / 2
    sideways = covariance.trace() * (1 + 1e-9) - along @ covariance @ along
    return bool(offset @ offset - (offset @ along) ** 2 > sideways)
