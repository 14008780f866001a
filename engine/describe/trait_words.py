"""A trait in words: as a label for a name, and with the figures that bear it out.

A column's name is only ever quoted or set beside a colon, so no word has to agree with its gender or case.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable

from engine.clusters.profiles import Side
from engine.clusters.traits import CategoryTrait, NumberTrait, Trait
from engine.core.formatting import in_fewer_words, share_text
from engine.core.translation import later, tr
from engine.tables.notation import DAYS_AGO, Notation

# A cluster is said to have a value from the first share on, and mostly to have it from the second.
_NEARLY_ALL, _MOST = 0.8, 0.5
_LONGEST_WORDS = 44
_MOST_DIGITS = 12
_ALIKE = 0.15
_UNIT = re.compile(r"\s*[(\[][^()\[\]]{1,12}[)\]]$|_(mm|cm|km|g|kg|pct|usd|eur)$", re.IGNORECASE)

# Translators: {column} is a name of unknown gender, or "in all years". Use a form like "{column}: high".
_DEGREES = {
    "zero": later("zero {column}"),
    "almost_zero": later("almost zero {column}"),
    "lowest": later("lowest {column}"),
    "very_low": later("very low {column}"),
    "low": later("low {column}"),
    "slightly_low": later("slightly low {column}"),
    "medium": later("medium {column}"),
    "slightly_high": later("slightly high {column}"),
    "high": later("high {column}"),
    "very_high": later("very high {column}"),
    "highest": later("highest {column}"),
}
_EARLY, _LATE = later("earlier {column}"), later("later {column}")
_PERIODS = {"years": later("in all years"), "months": later("in all months")}
_WHOLES = {
    "years": later("{stem} in all years"),
    "months": later("{stem} in all months"),
    "family": later("in all {stem} columns"),
}
_SIDES = {"or_lower": later("{value} or lower"), "or_higher": later("{value} or higher")}


def subjects_of(columns: Iterable[str]) -> dict[str, str]:
    """Column names as a few words without their units, unless two would then be alike."""
    plain = {name: _as_words(name) for name in columns}
    uses = Counter(plain.values())
    return {name: words if words and uses[words] == 1 else name for name, words in plain.items()}


def trait_label(trait: Trait, subject: str | None = None) -> str:
    """Such as "high income" or "plan: mostly gold". A `subject` stands for the column, in a short label."""
    if isinstance(trait, NumberTrait):
        label = _with_degree(trait, subject)
        if trait.notation.unit != DAYS_AGO or trait.degree == "medium":
            return label
        # Marketers read "high Recency" as recent, and it is the opposite.
        return (
            tr("{trait} (long ago)", trait=label)
            if "high" in trait.degree
            else tr("{trait} (recent)", trait=label)
        )
    column, value = subject or trait.column, trait_value(trait, short=subject is not None)
    if trait.share >= _NEARLY_ALL:
        return answer_label(column, value)
    if trait.share > _MOST:
        return tr("{column}: mostly {value}", column=column, value=value)
    return tr("{column}: often {value}", column=column, value=value)


def trait_phrase(trait: Trait) -> str:
    """The trait with its figures, for a description."""
    if isinstance(trait, CategoryTrait):
        return tr(
            "{column} “{value}” ({share} of its rows, overall {overall})",
            column=trait.column,
            value=trait_value(trait),
            share=share_text(trait.share),
            overall=share_text(trait.overall),
        )
    if trait.figures is None:
        return trait_label(trait)
    own, overall = contrasted(trait.notation, *trait.figures)
    if trait.statistic == "mean":
        figures = tr("mean {own}, overall {overall}", own=own, overall=overall)
    else:
        figures = tr("median {own}, overall {overall}", own=own, overall=overall)
    figures = usual_text(trait) or figures
    if trait.run is not None:
        figures = tr("{column}: {figures}", column=trait.column, figures=figures)
    return tr("{trait} ({figures})", trait=_with_degree(trait, None), figures=figures)


def usual_text(trait: NumberTrait) -> str:
    """Where most members lie, for a medium trait whose figure is too like the table's to say anything."""
    if trait.usual is None or trait.figures is None or not math.isclose(*trait.figures, rel_tol=_ALIKE):
        return ""
    low, high = map(trait.notation.value_text, trait.usual)
    return tr("mostly {range}", range=low if low == high else tr("{first} to {last}", first=low, last=high))


def trait_value(trait: CategoryTrait, short: bool = False) -> str:
    """The answer that the trait is about."""
    level = trait.level
    if short and len(level) > _LONGEST_WORDS:
        level = in_fewer_words(level.split(" (")[0] or level, _LONGEST_WORDS)
    return answer_text(level, trait.side, trait.means_yes)


def answer_text(level: str, side: Side = "only", means_yes: bool | None = None) -> str:
    """A level in its own words, an end of a scale, or a flag's yes or no."""
    if means_yes is not None:
        return tr("yes") if means_yes else tr("no")
    return level if side == "only" else _SIDES[side].filled(value=level)


def answer_label(column: str, value: str) -> str:
    """A column with one of its answers."""
    return tr("{column}: {value}", column=column, value=value)


def figure_text(notation: Notation, value: float, overall: float, digits: int = 3) -> str:
    """A cluster's figure, with no more decimals than the whole table's unless it would then read as 0."""
    if 0 < abs(value) < abs(overall) < math.inf:
        digits -= math.floor(math.log10(abs(overall))) - math.floor(math.log10(abs(value)))
    return notation.value_text(value, max(digits, 1 if abs(overall) < 10 else 2))


def contrasted(notation: Notation, first: float, second: float) -> tuple[str, str]:
    """Two figures, with enough digits to show that they differ."""
    for digits in range(3, _MOST_DIGITS):
        texts = figure_text(notation, first, second, digits), notation.value_text(second, digits)
        if texts[0] != texts[1]:
            return texts
    return notation.value_text(first), notation.value_text(second)


def capitalised(label: str) -> str:
    """As it starts a line, unless its first word is spelled like pH."""
    return label if label[1:2].isupper() else label[:1].upper() + label[1:]


def _as_words(name: str) -> str:
    return in_fewer_words(_UNIT.sub("", name).replace("_", " ").strip(), _LONGEST_WORDS)


def _with_degree(trait: NumberTrait, subject: str | None) -> str:
    words = _DEGREES[trait.degree]
    if trait.notation.measure == "year" and trait.degree.endswith(("low", "high")):
        words = _LATE if trait.degree.endswith("high") else _EARLY
    return words.filled(column=_measured(trait, subject))


def _measured(trait: NumberTrait, subject: str | None) -> str:
    """What is high or low: the column, or its run."""
    if (run := trait.run) is None:
        return subject or trait.column
    first, last, stem = (_as_words(name) if subject else name for name in (run.first, run.last, run.stem))
    if run.whole is None:
        return tr("{first} to {last}", first=first, last=last)
    words = _WHOLES[run.whole].filled(stem=stem) if stem else str(_PERIODS[run.whole])
    # A name can do without the noun, and a sentence cannot.
    has_noun = bool(stem) and run.whole != "family"
    return words if subject or has_noun else tr("values {in_all_columns}", in_all_columns=words)
