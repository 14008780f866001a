"""Small pieces of the map are joined again and again, those with the weakest border between them first."""

from dataclasses import dataclass

import numpy as np

from engine.clusters.borders import GAP, Borders
from engine.clusters.kmeans import centres_of
from engine.clusters.survey import Survey
from engine.clusters.ward import labels_after, ward_merges
from engine.core.arrays import Floats, Ints
from engine.core.distances import squared_distances
from engine.core.progress import Progress

_FEWEST_PIECES = 8
_ROWS_PER_PIECE = 20
_SITES_PER_PIECE = 7
_PIECES_OF_A_SMALL_MAP = 50
# The borders that last are the strongest of many, so some of their strength is luck.
_LUCK = 0.9
_PLAINLY_NONE = 1.3


@dataclass(frozen=True)
class Tree:
    """`strengths[i]` is that of the border which `merges[i]` removes between two of the sites' `pieces`."""

    pieces: Ints
    merges: Ints
    strengths: Floats

    @property
    def n_pieces(self) -> int:
        return len(self.merges) + 1

    def cut(self, count: int) -> Ints:
        return labels_after(self.merges[: self.n_pieces - count], self.n_pieces)[self.pieces]

    def by_count(self) -> dict[int, float]:
        """For each count, the evidence that there are at least that many groups."""
        reached = np.maximum.accumulate(self.strengths)[::-1].tolist()
        return {count: strength for count, strength in enumerate(reached, 2) if strength >= _PLAINLY_NONE}


def grow_tree(borders: Borders, progress: Progress) -> Tree:
    survey, links = borders.survey, borders.links
    most = max(len(survey) // _SITES_PER_PIECE, _PIECES_OF_A_SMALL_MAP)
    wanted = min(max(len(survey.rows) // _ROWS_PER_PIECE, _FEWEST_PIECES), most)
    pieces = labels_after(ward_merges(links.places, survey.sizes, links.edges, wanted), len(survey))
    merges, strengths = _join_linked(borders, pieces, progress)
    keepers = np.setdiff1d(pieces, merges[:, 1])
    islands = labels_after(merges, len(keepers) + len(merges))[pieces]
    last = keepers[_join_islands(survey, islands)]
    return Tree(pieces, np.vstack([merges, last]), np.array(strengths + [GAP] * len(last)))


def _join_islands(survey: Survey, islands: Ints) -> Ints:
    """What no link joins is joined last: small islands and narrow gaps first."""
    order = np.argsort(islands, kind="stable")
    starts = np.flatnonzero(np.diff(islands[order], prepend=-1))
    sizes = np.bincount(islands, survey.sizes)
    gaps = squared_distances(survey.centres[order], survey.centres[order])
    gaps = np.minimum.reduceat(np.minimum.reduceat(gaps, starts, axis=0), starts, axis=1)
    merges = np.empty((len(gaps) - 1, 2), np.intp)
    for merge in merges:
        np.fill_diagonal(gaps, np.inf)
        merge[:] = keeper, joiner = divmod((gaps * np.minimum.outer(sizes, sizes)).argmin(), len(gaps))
        sizes[keeper] += sizes[joiner]
        gaps[keeper] = gaps[:, keeper] = np.minimum(gaps[keeper], gaps[joiner])
        gaps[joiner] = gaps[:, joiner] = np.inf
    return merges


def _join_linked(borders: Borders, pieces: Ints, progress: Progress) -> tuple[Ints, list[float]]:
    """The closest pair with plainly no border joins first, so most borders never have to be measured."""
    regions, linked = borders.regions(pieces), borders.links.between(pieces) > 0
    sizes = np.bincount(pieces, borders.survey.sizes)
    places = centres_of(borders.links.places, borders.survey.sizes, pieces, len(sizes))
    squares, measured = squared_distances(places, places), np.full(linked.shape, np.nan)
    merges, strengths = [], []
    while len(pairs := np.argwhere(np.triu(linked, 1))):
        first, second = pairs.T
        costs = squares[first, second] / (1 / sizes[first] + 1 / sizes[second])
        for keeper, joiner in pairs[np.argsort(costs, kind="stable")].tolist():
            if np.isnan(measured[keeper, joiner]):
                measured[keeper, joiner] = borders.strength(regions[keeper], regions[joiner]) - _LUCK
            if measured[keeper, joiner] < _PLAINLY_NONE:
                break
        else:
            keeper, joiner = pairs[measured[first, second].argmin()].tolist()
        merges.append((keeper, joiner))
        strengths.append(float(measured[keeper, joiner]))
        regions[keeper] = regions[keeper].joined(regions[joiner])
        sizes[keeper] += sizes[joiner]
        places[keeper] += (places[joiner] - places[keeper]) * sizes[joiner] / sizes[keeper]
        squares[keeper] = squares[:, keeper] = np.square(places - places[keeper]).sum(axis=1)
        linked[keeper] = linked[:, keeper] = linked[keeper] | linked[joiner]
        linked[joiner] = linked[:, joiner] = False
        measured[keeper] = measured[:, keeper] = np.nan
        progress(len(merges) / len(sizes))
    return np.array(merges, np.intp).reshape(-1, 2), strengths
