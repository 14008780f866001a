"""Each cluster's name and description, worded from its traits."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, count

from engine.clusters.partition import Cluster, Partition
from engine.clusters.traits import NumberTrait
from engine.core.errors import require
from engine.core.formatting import listed, share_text
from engine.core.translation import current_locale, tr
from engine.describe.trait_words import capitalised, subjects_of, trait_label, trait_phrase


def cluster_names(partition: Partition) -> tuple[str, ...]:
    """The user's names, and a suggested one for every other cluster. No two are the same."""
    return _names(partition.clusters, str(current_locale()))


def cluster_titles(partition: Partition) -> tuple[str, ...]:
    """Each cluster's number and name, as lists and legends show them."""
    return tuple(f"{number}  {name}" for number, name in enumerate(cluster_names(partition), 1))


def with_name(partition: Partition, position: int, name: str) -> Partition:
    """Rename a cluster as the user typed it. An empty name brings the suggested one back."""
    name, names = " ".join(name.split()), cluster_names(partition)
    if name == names[position]:
        return partition
    require(
        name not in names,
        tr("Another cluster is already named “{name}”. Merge them, or choose another name.", name=name),
    )
    return partition.renamed(position, name)


def with_names_kept(before: Partition, partition: Partition) -> Partition:
    """The clusters that were there `before` keep their names, even where a new twin would lengthen them."""
    former = dict(zip((cluster.id for cluster in before.clusters), cluster_names(before), strict=True))
    for position, cluster in enumerate(partition.clusters):
        if former.get(cluster.id) not in (None, cluster_names(partition)[position]):
            partition = partition.renamed(position, former[cluster.id])
    return partition


def description(cluster: Cluster) -> str:
    """A sentence on what sets the cluster apart."""
    if cluster.stored_wording is not None:
        return cluster.stored_wording.description
    if not cluster.rows:
        return tr("It holds no rows.")
    if not cluster.traits:
        return tr("Nothing sets it apart.")
    return tr("Stands out by {traits}.", traits=listed([trait_phrase(trait) for trait in cluster.traits]))


@lru_cache(maxsize=8)
def _names(clusters: tuple[Cluster, ...], language: str) -> tuple[str, ...]:
    """Every cluster gets a suggestion, so that renaming one leaves the others' names as they were."""
    subjects = subjects_of(trait.column for cluster in clusters for trait in cluster.name_traits)
    labels = [
        [trait_label(trait, subjects[trait.column]) for trait in cluster.name_traits] for cluster in clusters
    ]
    twins = _twins(clusters)
    taken, names = {cluster.name.casefold() for cluster in clusters}, []
    for cluster, own in zip(clusters, labels, strict=True):
        if cluster.stored_wording is not None:
            suggested = cluster.stored_wording.name
        else:
            wanted = _suggested(cluster, own, has_twin=cluster.id in twins, alone=len(clusters) == 1)
            suggested = _free(wanted, taken)
        taken.add(suggested.casefold())
        names.append(cluster.name or suggested)
    return tuple(names)


def _twins(clusters: Sequence[Cluster]) -> set[int]:
    """The identities of the clusters whose names' words are all in each other's descriptions."""
    words = {
        cluster.id: (set(map(trait_label, cluster.name_traits)), set(map(trait_label, cluster.traits)))
        for cluster in clusters
    }
    return {
        identity
        for first, second in combinations(words, 2)
        if words[first][0] <= words[second][1] and words[second][0] <= words[first][1]
        for identity in (first, second)
    }


def _suggested(cluster: Cluster, labels: Sequence[str], has_twin: bool, alone: bool) -> str:
    """Twins are told apart by the figure of their first trait."""
    if cluster.pattern_row is not None:
        return tr("Like row {row}", row=cluster.pattern_row)
    if not labels:
        return tr("Empty") if not cluster.rows else tr("All rows") if alone else tr("Typical rows")
    first, (lead, *others) = cluster.name_traits[0], labels
    if has_twin and not isinstance(first, NumberTrait):
        lead = tr("{trait} ({figures})", trait=lead, figures=share_text(first.share))
    elif has_twin and isinstance(first, NumberTrait) and first.figures is not None:
        figure = first.figures[0]
        # Two digits will do, unless they are those that the whole column shares, as a year's are.
        if abs(float(f"{figure:.2g}") - figure) < abs(figure - first.figures[1]) / 10:
            figure = float(f"{figure:.2g}")
        lead = tr("{trait} (about {figure})", trait=lead, figure=first.notation.value_text(figure))
    name = ", ".join([lead, *others])
    return tr("Outliers – {traits}", traits=name) if cluster.outlying else capitalised(name)


def _free(name: str, taken: set[str]) -> str:
    numbered = (name if number == 1 else f"{name} #{number}" for number in count(1))
    return next(option for option in numbered if option.casefold() not in taken)
