"""Each cluster's name and description, worded from its traits."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from engine.clusters.partition import Cluster, Partition
from engine.clusters.traits import NumberTrait, Trait
from engine.core.errors import require
from engine.core.formatting import listed, number_text, share_text, shortened
from engine.core.translation import current_locale, later, tr
from engine.tables.table import unique_name

# A second trait joins the name only if it is nearly as telling as the first.
_COMPANION = 0.55
_TRAITS_IN_NAME = 2
_LONGEST_WORDS = 32
_LONGEST_ACRONYM = 5
_UNIT = re.compile(r"\s*[(\[][^()\[\]]{1,12}[)\]]$|_(mm|cm|km|g|kg|pct|usd|eur)$", re.IGNORECASE)
_DEGREES = {
    "very_low": later("very low {column}"),
    "low": later("low {column}"),
    "medium": later("medium {column}"),
    "high": later("high {column}"),
    "very_high": later("very high {column}"),
}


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


def description(cluster: Cluster) -> str:
    """A sentence on what sets the cluster apart."""
    if cluster.stored_wording is not None:
        return cluster.stored_wording.description
    if not cluster.rows:
        return tr("It holds no rows.")
    if not cluster.traits:
        return tr("Nothing sets it apart.")
    return tr("Stands out by {traits}.", traits=listed([_phrase(trait) for trait in cluster.traits]))


@lru_cache(maxsize=8)
def _names(clusters: tuple[Cluster, ...], language: str) -> tuple[str, ...]:
    """Every cluster gets a suggestion, so that renaming one leaves the others' names as they were."""
    subjects = _subjects([trait.column for cluster in clusters for trait in cluster.name_traits])
    taken, names = {cluster.name for cluster in clusters}, []
    for cluster in clusters:
        suggested = _suggested(cluster, subjects, taken, alone=len(clusters) == 1)
        taken.add(suggested)
        names.append(cluster.name or suggested)
    return tuple(names)


def _suggested(cluster: Cluster, subjects: dict[str, str], taken: set[str], alone: bool) -> str:
    traits = cluster.name_traits
    if cluster.stored_wording is not None:
        return cluster.stored_wording.name
    if cluster.pattern_row is not None:
        return unique_name(tr("Like row {row}", row=cluster.pattern_row), taken)
    if not traits:
        plain = tr("Empty") if not cluster.rows else tr("All rows") if alone else tr("Typical rows")
        return unique_name(plain, taken)
    telling = sum(trait.strength >= _COMPANION * traits[0].strength for trait in traits[:_TRAITS_IN_NAME])
    for length in range(telling, len(traits) + 1):
        name = ", ".join(_label(trait, subjects[trait.column]) for trait in traits[:length])
        if cluster.outlying:
            name = tr("Outliers: {traits}", traits=name)
        elif isinstance(traits[0], NumberTrait):
            name = name[0].upper() + name[1:]
        if name not in taken:
            break
    if name in taken and isinstance(traits[0], NumberTrait):
        name = tr("{name} (about {mean})", name=name, mean=number_text(traits[0].mean))
    return unique_name(name, taken)


def _subjects(columns: Sequence[str]) -> dict[str, str]:
    """Column names as words, without their units unless two would then be alike."""
    plain = {name: _UNIT.sub("", name).replace("_", " ").strip() for name in columns}
    plain = {
        name: words.lower() if words.isupper() and len(words) > _LONGEST_ACRONYM else words
        for name, words in plain.items()
    }
    uses = Counter(plain.values())
    return {name: words if words and uses[words] == 1 else name for name, words in plain.items()}


def _label(trait: Trait, subject: str) -> str:
    subject = shortened(subject, _LONGEST_WORDS)
    if isinstance(trait, NumberTrait):
        return _DEGREES[trait.degree].filled(column=subject)
    level = trait.level if len(trait.level) <= _LONGEST_WORDS else trait.level.split(" (")[0]
    level = shortened(level, _LONGEST_WORDS)
    if trait.share >= 0.5:
        return tr("{column}: {value}", column=subject, value=level)
    return tr("{column}: often {value}", column=subject, value=level)


def _phrase(trait: Trait) -> str:
    if isinstance(trait, NumberTrait):
        return tr(
            "{trait} (mean {mean}, overall {overall})",
            trait=_DEGREES[trait.degree].filled(column=trait.column),
            mean=number_text(trait.mean),
            overall=number_text(trait.overall),
        )
    return tr(
        "{column} “{value}” ({share} of its rows, overall {overall})",
        column=trait.column,
        value=trait.level,
        share=share_text(trait.share),
        overall=share_text(trait.overall),
    )
