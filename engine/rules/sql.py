"""The rules as one SQL expression."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

from engine.core.atomic import replacing
from engine.rules.conditions import Among, Condition, Range
from engine.rules.find import Rules
from engine.rules.spellings import Speller


def as_sql(rules: Rules, names: Sequence[str]) -> str:
    """A CASE expression that gives a row's cluster number, or NULL where no rule holds.

    The clusters' `names` stand in comments.
    """
    speller, lines = Speller(), ["CASE"]
    for number, (found, name) in enumerate(zip(rules.clusters, names, strict=True), 1):
        lines.append(f"  /* {number}: {_comment(name)} */")
        for rule in found.rules:
            tests = [_test(condition, speller) for condition in rule.conditions] or ["1 = 1"]
            lines.append("  WHEN " + "\n   AND ".join(tests) + f" THEN {number}")
    return "\n".join([*lines, "END"])


def write_sql(rules: Rules, names: Sequence[str], path: Path) -> None:
    """Write the expression in UTF-8."""
    with replacing(path) as draft:
        draft.write_text(as_sql(rules, names) + "\n", encoding="utf-8", errors="replace")


def _test(condition: Condition, speller: Speller) -> str:
    name = '"' + condition.column.name.replace('"', '""') + '"'
    return _range(condition, name) if isinstance(condition, Range) else _among(condition, name, speller)


def _range(condition: Range, name: str) -> str:
    # A table that was imported from a CSV file often holds its numbers as text, and '9' > '10'.
    number = f"CAST({name} AS FLOAT)"
    for code in condition.column.notation.no_answer_codes:
        number = f"NULLIF({number}, {code:.15g})"
    is_gap = f"{number if condition.column.notation.no_answer_codes else name} IS NULL"
    if condition.only_gaps:
        return is_gap
    ends = ((">=", condition.low), ("<", condition.high))
    inside = " AND ".join(f"{number} {sign} {end:.15g}" for sign, end in ends if math.isfinite(end))
    if not inside:
        return f"NOT ({is_gap})"
    return f"({inside} OR {is_gap})" if condition.gaps else inside


def _among(condition: Among, name: str, speller: Speller) -> str:
    spellings = speller.listed(condition)
    # A truth value is loaded as 1 or 0. A number needs no second form: the column's type converts its text.
    truths = [str(int(value)) for value in spellings.typed if isinstance(value, bool)]
    values = ", ".join(_text(text) for text in dict.fromkeys([*spellings.texts, *truths]))
    if not values:
        return f"{name} IS NOT NULL" if condition.negated else f"{name} IS NULL"
    test = f"{name} NOT IN ({values})" if condition.negated else f"{name} IN ({values})"
    return f"({test} OR {name} IS NULL)" if spellings.empty != condition.negated else test


def _text(text: str) -> str:
    """Control characters are spelled by number, since editors and clipboards change or drop them."""
    quoted = "'" + text.replace("'", "''") + "'"
    return re.sub(r"[\x00-\x1f]", lambda sign: f"' || char({ord(sign[0])}) || '", quoted)


def _comment(text: str) -> str:
    """Nothing that could end the comment, or open another."""
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|[\x00-\x1f]", " ", text)
