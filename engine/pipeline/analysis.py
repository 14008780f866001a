"""A table with its model and results: what the views, the export and the report are made from."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import msgspec
import numpy as np

from engine.clusters.assess import assess
from engine.clusters.evidence import EVIDENCE_ROWS, Evidence
from engine.clusters.find import Found, find_clusters
from engine.clusters.partition import Cluster, Partition
from engine.clusters.profiles import Membership, Profile, profile_of, ranked_names
from engine.clusters.rule import Division
from engine.clusters.settings import Clustering
from engine.clusters.trait_search import find_traits
from engine.clusters.verdict import Assessment, Verdict
from engine.core.arrays import Bools, Ints, count_codes
from engine.core.errors import require
from engine.core.progress import Progress, part, unwatched
from engine.core.translation import tr_n
from engine.features.coding import Coder
from engine.features.roles import ColumnPlan
from engine.pipeline.briefing import Briefing
from engine.pipeline.model import Model
from engine.pipeline.prediction import Predictor, Target
from engine.pipeline.recipe import Recipe
from engine.pipeline.trained_network import Placement, TrainedNetwork
from engine.pipeline.training_plan import target_column
from engine.prepare.run import Prepared
from engine.som.quality import Errors
from engine.som.stopping import StopReason
from engine.tables.table import Column, Table


class Outcome(msgspec.Struct, frozen=True):
    """How training ended.

    The quantization and topographic errors are the training rows'. An `unfinished` map was stopped while its
    radius was still wide.
    """

    epochs: int
    stop_reason: StopReason
    train: Errors | None
    test: Errors | None
    quantization_error: float
    topographic_error: float | None
    unfinished: bool = False


@dataclass(frozen=True)
class Analysis:
    """A table with its model and each row's results. An edit makes a new one.

    `table` is the `prepared` one with its ordered answers ranked.
    `edited` is set once the user has renamed, recoloured or regrouped the clusters. `ranking` names the
    inputs by their importance for the first clusters, and stays through edits, so the maps keep their places.
    """

    table: Table
    recipe: Recipe
    plans: tuple[ColumnPlan, ...]
    model: Model
    placement: Placement
    is_train: Bools
    is_test: Bools
    outcome: Outcome
    verdict: Verdict
    evidence: Evidence = field(repr=False)
    prepared: Prepared = field(repr=False)
    edited: bool = False
    ranking: tuple[str, ...] = ()
    briefing: Briefing = field(default_factory=Briefing)

    @property
    def target(self) -> Column | None:
        return target_column(self.table, self.plans)

    @cached_property
    def membership(self) -> Membership:
        return Membership(self.model.partition.of_rows(self.placement.cells), len(self.model.partition))

    @cached_property
    def hits(self) -> Ints:
        """Training and test rows together."""
        return count_codes(self.placement.cells, len(self.model.hits))

    @cached_property
    def predictor(self) -> Predictor | None:
        """The model's, for showing: with the probabilities that a project of format 1 did not store."""
        predictor, column = self.model.predictor, self.target
        if predictor is None or column is None or predictor.chances is not None:
            return predictor
        if (target := Target.of(column)).classes == predictor.target.classes:
            predictor = replace(predictor, target=target)
        truth, cells = predictor.target.truth(column), self.placement.winners
        return predictor.with_chances(self.model.network, cells[self.is_train], truth[self.is_train])

    def typical_rows(self, count: int) -> list[Ints]:
        """For each cluster, the rows that lie nearest to its centre, complete ones first."""
        rows, _ = self.membership.sample
        table = self.table.take(rows)
        distances = self.model.cluster_distances(table, self.placement.take(rows))
        inputs = self.model.network.coding.inputs
        gaps = np.sum([each.gaps(table.column(each.name)) for each in inputs], axis=0)
        rows = rows[np.lexsort((distances, gaps))]
        return [
            rows[self.membership.labels[rows] == cluster][:count] for cluster in range(self.membership.count)
        ]

    def profiles(self, *roles: str) -> list[Profile]:
        """The profiles of the columns with these roles."""
        columns = (self.table.column(plan.name) for plan in self.plans if plan.role in roles)
        return [profile for column in columns if (profile := profile_of(column, self.membership))]

    def assessment(self, progress: Progress = unwatched) -> Assessment:
        """How good the clusters are. It can be slow, since it may cluster several resamples."""
        clustering = self.recipe.clustering if self.model.network.kind.has_lattice else None
        labels = self.membership.labels[self.evidence.positions]
        return assess(self.evidence, clustering, self.model.partition, labels, progress)

    def for_others(self) -> "Analysis":
        """Without a target that names the rows one by one, for a report or a model that is handed on."""
        if self.target is None or self.target.kind != "text":
            return self
        plans = tuple(replace(plan, role="info") if plan.role == "target" else plan for plan in self.plans)
        recipe = msgspec.structs.replace(self.recipe.with_role(self.target.name, "info"), lvq=None)
        return replace(self, recipe=recipe, plans=plans, model=replace(self.model, predictor=None))

    def with_edit(self, partition: Partition) -> "Analysis":
        """The analysis under the user's changes to its clusters."""
        edited = replace(self, model=replace(self.model, partition=partition), edited=True)
        # Stored sentences hold no suggested name for a cluster that the user had named.
        nameless = any(c.stored_wording and not (c.name or c.stored_wording.name) for c in partition.clusters)
        if edited.clusters_like(self) and not nameless:
            return edited
        return edited.with_partition(partition)

    def clusters_like(self, other: "Analysis") -> bool:
        """Whether the two differ in nothing but the clusters' names and colours."""
        return self.model.partition.of_cell is other.model.partition.of_cell

    def reclustered(self, clustering: Clustering, progress: Progress = unwatched) -> "Analysis":
        """The same map with its clusters found anew."""
        found = find_clusters(self.evidence, clustering, part(progress, 0, 0.7))
        recipe = msgspec.structs.replace(self.recipe, clustering=clustering)
        return replace(self, recipe=recipe, edited=False).with_found(found, part(progress, 0.7, 1))

    def split(self, position: int, count: int = 2, progress: Progress = unwatched) -> "Analysis":
        """One cluster's rows fitted anew as `count` clusters. The other clusters stay as they are."""
        model, cells = self.model, np.flatnonzero(self.model.partition.of_cell == position)
        evidence = self.evidence.within(cells, self.placement.cells[self.evidence.positions])
        require(
            count <= min(len(evidence.rows), len(cells)) and 2 <= count <= evidence.most_clusters,
            tr_n(
                "This cluster has too few cells or different rows to be split into {n} part.",
                "This cluster has too few cells or different rows to be split into {n} parts.",
                count,
            ),
        )
        clustering = Clustering(count=count, significance=self.recipe.clustering.significance)
        found = find_clusters(evidence, clustering, part(progress, 0, 0.7), cells)
        assert found.division is not None
        note = model.clusters[position].note
        parts = [Cluster(note=note, stability=stability) for stability in found.stability]
        partition = model.partition.divided(position, found.of_cell, parts)
        after = self._with_divisions((*model.divisions, found.division), partition, part(progress, 0.7, 1))
        # The others' traits are still true, since their rows are the same.
        others = {cluster.id: cluster for cluster in model.clusters}
        partition = after.model.partition
        return after.with_edit(partition.with_clusters(others.get(c.id, c) for c in partition.clusters))

    def with_found(self, found: Found, progress: Progress) -> "Analysis":
        """With these new clusters and their verdict in place of its own."""
        clusters = [Cluster(stability=stability) for stability in found.stability]
        partition = Partition.of_labels(found.of_cell, clusters, self.model.partition.next_id)
        divisions = (found.division,) if found.division else ()
        return replace(self, verdict=found.verdict)._with_divisions(divisions, partition, progress)

    def _with_divisions(
        self, divisions: tuple[Division, ...], partition: Partition, progress: Progress
    ) -> "Analysis":
        """With every row in the cell that the divisions give it."""
        model = replace(self.model, divisions=divisions)
        placement = model.settled(self.table, self.placement, progress)
        hits = count_codes(placement.cells[self.is_train], len(model.hits))
        return replace(self, model=replace(model, hits=hits), placement=placement).with_partition(partition)

    def with_partition(self, partition: Partition) -> "Analysis":
        """With the clusters numbered by size, and their traits found anew."""
        partition = partition.by_size(self.hits, self.model.network.weights)
        profiles = replace(self, model=replace(self.model, partition=partition)).profiles("input")
        ordinary = set(np.delete(partition.of_cell, list(self.verdict.outlier_cells)).tolist())
        clusters = (
            msgspec.structs.replace(
                partition.clusters[position],
                traits=traits,
                name_traits=name_traits,
                outlying=position not in ordinary,
                stored_wording=None,
            )
            for position, (traits, name_traits) in enumerate(find_traits(profiles, len(partition)))
        )
        model = replace(self.model, partition=partition.with_clusters(clusters))
        return replace(self, model=model, ranking=self.ranking or ranked_names(profiles))


def gather_evidence(
    network: TrainedNetwork, table: Table, shuffled: Ints, is_train: Bools, winners: Ints, seed: int
) -> Evidence:
    """The sample of coded rows that clustering works on: the first training rows of the `shuffled` ones."""
    is_placed = is_train & (winners >= 0)
    positions = shuffled[is_placed[shuffled]][:EVIDENCE_ROWS]
    return Evidence(
        lattice=network.lattice,
        weights=network.weights,
        hits=count_codes(winners[is_train], network.lattice.n_cells),
        rows=Coder(network.coding, table).encode(positions),
        positions=positions,
        cells=winners[positions],
        is_level=network.coding.is_level,
        seed=seed,
    )
