"""The Automatic method on a map: the study's clusters get their cells, and their facts are gathered."""

import numpy as np

from engine.clusters.automatic.choice import choose
from engine.clusters.automatic.regions import regions_of
from engine.clusters.automatic.study import Option, Study
from engine.clusters.evidence import Evidence
from engine.clusters.figures import explained_variance
from engine.clusters.rule import Division, Prototypes, Space
from engine.clusters.settings import Clustering
from engine.clusters.verdict import LISTED_COUNTS, CountFacts, Verdict
from engine.core.arrays import Ints, cross_counts
from engine.features.coded_rows import Rows

_OUTLIER_SHARE = 0.01


def cluster_rows(
    evidence: Evidence, study: Study, clustering: Clustering, cells: Ints | None
) -> tuple[Division, Verdict, tuple[float, ...]]:
    """The division of the `cells`, or of the whole map, with the verdict and each cluster's stability."""
    choice = choose(study, clustering.significance)
    count = clustering.count or choice.count
    options = {count: study.best(count), **choice.options}
    candidate = options[count].candidate
    division = division_of(evidence, candidate.prototypes, cells)
    natural = set(choice.natural)
    sizes = np.bincount(candidate.prototypes.clusters(evidence.sample.everyone), minlength=count)
    # Among dozens of clusters, one in a hundred rows is an ordinary size.
    is_tiny = sizes < _OUTLIER_SHARE * min(1, LISTED_COUNTS[-1] / count) * sizes.sum()
    outlying = np.flatnonzero(is_tiny & (count in natural))
    verdict = Verdict(
        "borders",
        natural=count in natural,
        groups=choice.groups,
        count=count,
        counts=_facts(
            evidence, {n: options[n] for n in sorted(options) if n in (*LISTED_COUNTS, count)}, natural
        ),
        suggested=choice.count,
        outlier_cells=tuple(np.flatnonzero(np.isin(division.part_of_cell, outlying)).tolist()),
    )
    return division, verdict, tuple(candidate.stability.tolist())


def division_of(evidence: Evidence, prototypes: Prototypes, cells: Ints | None = None) -> Division:
    """Shares out the `cells`, or the whole map. The evidence's rows must all lie in them."""
    sample, n_cells = evidence.sample, len(evidence.hits)
    cells = np.arange(n_cells) if cells is None else cells
    places = np.full(n_cells, -1)
    places[cells] = np.arange(len(cells))
    edges = places[evidence.lattice.edges]
    leanings = prototypes.clusters(sample.space.points(Rows.of(evidence.weights[cells])))
    part_of_cell = np.full(n_cells, -1, np.int32)
    part_of_cell[cells] = regions_of(
        places[evidence.cells],
        prototypes.clusters(sample.everyone),
        leanings,
        edges[(edges >= 0).all(axis=1)],
        int(prototypes.owners.max()) + 1,
    )
    return Division(sample.space, prototypes, part_of_cell)


def _facts(evidence: Evidence, options: dict[int, Option], natural: set[int]) -> tuple[CountFacts, ...]:
    sample = evidence.sample
    facts: list[CountFacts] = []
    values = Space.filled(evidence.rows, sample.space.stand_ins)
    before = np.zeros(len(values), np.intp)
    for listed, option in options.items():
        labels = option.candidate.prototypes.clusters(sample.everyone)
        sizes = np.bincount(labels, minlength=listed)
        order = np.argsort(-sizes, kind="stable")
        labels = np.argsort(order)[labels]
        sources = cross_counts(labels, before, listed, facts[-1].count if facts else 1) / len(labels)
        facts.append(
            CountFacts(
                count=listed,
                natural=listed in natural,
                explained_variance=explained_variance(values, labels),
                shares=tuple((sizes[order] / len(labels)).tolist()),
                stabilities=tuple(option.candidate.stability[order].tolist()),
                sources=tuple(map(tuple, sources.round(4).tolist())) if listed in LISTED_COUNTS else (),
            )
        )
        before = labels
    return tuple(facts)
