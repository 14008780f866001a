"""The Automatic method: the best of a few candidate partitions, and the evidence for each count."""

import math
from functools import cached_property

from engine.clusters.borders import Borders
from engine.clusters.compact import compact
from engine.clusters.joining import grow_tree
from engine.clusters.links import links_of
from engine.clusters.mixture import Mixture
from engine.clusters.survey import Survey
from engine.core.arrays import Ints
from engine.core.progress import Progress, part, unwatched
from engine.core.sampling import generator

# A strength that is taken as real while searching. The user's level is applied only to the result.
_CLEAR = 2.3
_CERTAIN = 3.5
_NEARBY_COUNTS = 2
# What severing all links would cost a mixture, in log-likelihood a row.
_CUT_COST = 10.0
# A smooth border may sever this many times more links than the cheapest one, which follows chance gaps.
_SMOOTH_ALLOWANCE = 3.0
_COMPACT_ALLOWANCE = 1.7
# The more clusters there are, the likelier that one of them has a chance dent.
_LUCK = 0.45


class Automatic:
    def __init__(self, survey: Survey, seed: int, progress: Progress = unwatched) -> None:
        self._survey, self._seed = survey, seed
        self._borders = Borders(survey, links_of(survey))
        progress(0.2)
        self._tree = grow_tree(self._borders, part(progress, 0.3, 1))
        self._known: dict[int, list[Ints]] = {}

    def strengths(self, progress: Progress = unwatched) -> dict[int, float]:
        """For each count, the strength of its weakest border.

        Joining can leave a chance border or slip across a real one, so the nearby counts get a second look.
        """
        strengths = self._tree.by_count()
        found = 1 + sum(strength >= _CLEAR for strength in strengths.values())
        count = reached = found
        while reached > max(1, found - _NEARBY_COUNTS) and strengths[reached] < _CERTAIN:
            progress(0.0)
            strengths[reached] = min(strengths[reached], self._weakest_border(reached))
            if strengths[reached] >= _CLEAR:
                break
            reached -= 1
        while count < min(reached + _NEARBY_COUNTS, len(self._survey) // 2):
            count += 1
            progress(1 - 1 / (count - found + 1))
            strength = self._weakest_border(count) - _LUCK * math.log(max(count - 1, 2))
            strengths[count] = max(strengths.get(count, 0), strength)
            reached = count if strength >= _CLEAR else reached
        return strengths

    def partition(self, count: int, formless: bool = False) -> Ints:
        """A cluster for each site. `formless` rows get compact segments, unless those cut far more links."""
        best, cut = self._finalists(count)[0], self._borders.links.cut
        if not formless:
            return best
        segments = compact(self._survey, count, self._seed)
        return segments if cut(segments, doubt=0) <= _COMPACT_ALLOWANCE * cut(best, doubt=0) else best

    def _weakest_border(self, count: int) -> float:
        return max(map(self._borders.weakest, self._finalists(count)))

    def _finalists(self, count: int) -> list[Ints]:
        if count not in self._known:
            self._known[count] = self._best_candidates(count)
        return self._known[count]

    @cached_property
    def _mixture(self) -> Mixture:
        return Mixture(self._survey)

    def _best_candidates(self, count: int) -> list[Ints]:
        """The cheapest cut, after the best mixture if that is to be preferred."""
        survey, links, rng = self._survey, self._borders.links, generator(self._seed, f"{count} clusters")
        starts = [self._tree.cut(count)] if count <= self._tree.n_pieces else []
        if self._tree.by_count().get(count, 0) < _CERTAIN:
            starts += [links.spectral(survey.sizes, count, rng), compact(survey, count, self._seed)]
        cheapest = min(starts, key=links.cut)
        if any(region.is_curved for region in self._borders.regions(cheapest)):
            return [cheapest]
        _, smooth = max(
            map(self._mixture.fit, starts), key=lambda fit: fit[0] - _CUT_COST * links.cut(fit[1])
        )
        return (
            [smooth, cheapest] if links.cut(smooth) <= _SMOOTH_ALLOWANCE * links.cut(cheapest) else [cheapest]
        )
