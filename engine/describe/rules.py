"""An analysis's rules, in words."""

import math
import re
from dataclasses import replace
from functools import reduce

import numpy as np
from babel.lists import format_list

from engine.core.formatting import count_text, listed, quoted, share_text
from engine.core.progress import Progress, unwatched
from engine.core.sampling import thinned
from engine.core.translation import current_locale, later, tr, tr_in, tr_n
from engine.pipeline.analysis import Analysis
from engine.rules.conditions import Among, Condition, Range
from engine.rules.find import ClusterRules, Rule, Rules, find_rules
from engine.rules.questions import has_amounts
from engine.tables.entries import all_whole, is_numeric
from engine.tables.table import Column

RULES_HINT = later(
    "A row belongs to a cluster if it meets any one of its rules. “Catches” is the share of the cluster's "
    "rows that meet the rule, and “Right” the share of the rows that meet it which are in the cluster."
)
NO_RULE = later("No short rule tells it from the other clusters.")

_ALL_DIGITS = 12
_ROWS_TO_SEE = 200
_PLAIN_NUMBER = re.compile(r" *[-+]?[0-9]*\.?[0-9]*([eE][-+]?[0-9]+)? *")


def rules_of(analysis: Analysis, progress: Progress = unwatched) -> Rules:
    """The rules that tell the analysis's clusters from its inputs."""
    inputs = [analysis.table.column(coded.name) for coded in analysis.model.network.coding.inputs]
    return replace(find_rules(inputs, analysis.membership, progress), prepared=bool(analysis.prepared.steps))


def agreement_text(rules: Rules) -> str:
    """A sentence on how well all the rules do together."""
    return tr(
        "The rules give the right cluster to {share} of the rows ({right} of {rows}).",
        share=share_text(rules.agreement, precise=True),
        right=count_text(sum(found.caught for found in rules.clusters)),
        rows=count_text(sum(found.members for found in rules.clusters)),
    )


def main_rule_text(found: ClusterRules) -> str:
    """A cluster's best rule, with its figures."""
    if not found.rules:
        return str(NO_RULE)
    catches, right = figures(found.rules[0], found)
    return tr(
        "Main rule: {conditions}. It catches {catches} of the cluster, and is right for {right} of the rows "
        "that meet it.",
        conditions=rule_text(found.rules[0]),
        catches=share_text(catches),
        right=share_text(right),
    )


def figures(counted: Rule | ClusterRules, found: ClusterRules) -> tuple[float, float]:
    """The share of the members that are caught, and the share of the picked rows that are members."""
    return counted.caught / max(found.members, 1), counted.caught / max(counted.picked, 1)


def rule_lines(found: ClusterRules) -> list[tuple[str, str, str, str]]:
    """For a table: each rule and then all together, with the members caught, their share, and how right."""
    if not found.rules:
        return [(str(NO_RULE), "", "", "")]
    lines: list[tuple[str, Rule | ClusterRules]] = [(rule_text(rule), rule) for rule in found.rules]
    if len(lines) > 1:
        lines.append((tr("Any of these"), found))
    return [(text, count_text(rule.caught), *_shares(rule, found)) for text, rule in lines]


def rule_headings() -> tuple[str, str, str, str]:
    """The headings for `rule_lines`."""
    return tr("Rule"), tr_in("count of rows", "Members"), tr("Catches"), tr("Right")


def rule_text(rule: Rule) -> str:
    """The conditions, all of which must hold."""
    texts = [_condition_text(condition) for condition in rule.conditions]
    # A comma between conditions could be taken for one in a list of values.
    joined = later("{conditions} and {condition}")
    return reduce(
        lambda left, right: joined.filled(conditions=left, condition=right), texts or [tr("Every row")]
    )


def rule_notes(rules: Rules) -> list[str]:
    """What whoever runs the rules elsewhere must know."""
    examples = {
        column: example for column in rules.columns if has_amounts(column) and (example := _dressed(column))
    }
    notes = []
    if rules.prepared:
        notes.append(
            tr("The rules are for the prepared table, as it is exported. They do not repeat its steps.")
        )
    if not examples:
        return notes
    text, number = next(iter(examples.values()))
    return [
        *notes,
        tr_n(
            "For the SQL, load {columns} as plain numbers: “{text}” must become {number}.",
            "For the SQL, load the columns {columns} as plain numbers: “{text}” must become {number}.",
            len(examples),
            columns=listed([quoted(column.name) for column in examples]),
            text=text,
            number=f"{number:.12g}",
        ),
    ]


def _shares(rule: Rule | ClusterRules, found: ClusterRules) -> tuple[str, str]:
    catches, right = figures(rule, found)
    return share_text(catches), share_text(right)


def _dressed(column: Column) -> tuple[str, float] | None:
    """An entry that a database would not take for its number, such as 45% or 1 200,5, and that number."""
    if is_numeric(column.entries):
        return None
    rows = thinned(np.flatnonzero(~column.gaps), _ROWS_TO_SEE)
    entries = zip(column.texts(rows), column.numbers[rows].tolist(), strict=True)
    return next((entry for entry in entries if not _PLAIN_NUMBER.fullmatch(entry[0])), None)


def _subject(column: Column) -> str:
    """A name such as 2015 is quoted, or it would read as one more number."""
    return column.name if column.name[:1].isalpha() else quoted(column.name)


def _condition_text(condition: Condition) -> str:
    name = _subject(condition.column)
    if condition.only_gaps:
        return tr("{column} is missing", column=name)
    text = _range_text(condition) if isinstance(condition, Range) else _among_text(condition)
    return tr("{condition} (or missing)", condition=text) if condition.gaps else text


def _range_text(condition: Range) -> str:
    column, low, high = condition.column, condition.low, condition.high
    name = _subject(column)
    if math.isinf(low) and math.isinf(high):
        return tr("{column} is not missing", column=name)
    ends = {"low": column.value_text(low, _ALL_DIGITS), "high": column.value_text(high, _ALL_DIGITS)}
    if (only := _only_value(condition)) is not None:
        return f"{name} = {column.value_text(only, _ALL_DIGITS)}"
    if math.isinf(low):
        return f"{name} < {ends['high']}"
    if math.isinf(high):
        return f"{name} ≥ {ends['low']}"
    return f"{ends['low']} ≤ {name} < {ends['high']}"


def _only_value(condition: Range) -> float | None:
    """The one count or flag that the range leaves: "under 1" reads better as 0."""
    least, most = condition.column.extent
    low = 0 if math.isinf(condition.low) and least == 0 else condition.low
    high = 2 if math.isinf(condition.high) and (least, most) == (0, 1) else condition.high
    return low if high - low == 1 and all_whole(condition.column.numbers) else None


def _among_text(condition: Among) -> str:
    name = _subject(condition.column)
    if not condition.codes:
        return tr("{column} is not missing", column=name)
    if condition.column.notation.measure == "tick":
        ticked = (condition.levels == ["1"]) != condition.negated
        return tr("{column} is ticked", column=name) if ticked else tr("{column} is not ticked", column=name)
    if condition.column.order and len(condition.codes) > 2:
        low, *_, high = condition.levels
        return tr("{column} is from “{low}” to “{high}”", column=name, low=low, high=high)
    values = format_list([quoted(level) for level in condition.levels], "or", current_locale())
    if condition.negated:
        return tr("{column} is not {values}", column=name, values=values)
    return tr("{column} is {values}", column=name, values=values)
