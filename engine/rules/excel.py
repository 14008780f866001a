"""The rules as one Excel formula."""

import math
import re
from dataclasses import dataclass, field

import pyarrow as pa

from engine.core.errors import require
from engine.core.limits import EXCEL_ARGUMENTS, EXCEL_FORMULA_LENGTH, EXCEL_NESTING
from engine.core.translation import tr
from engine.rules.conditions import Among, Condition, Range
from engine.rules.find import Rules
from engine.rules.questions import has_amounts
from engine.rules.spellings import Speller
from engine.tables.entries import MIXED, pieces, stored_as
from engine.tables.entry_types import EntryType
from engine.tables.formats.export.typed_entries import for_workbook
from engine.tables.table import Column, Table

# Excel takes 255 characters between quotation marks, and counts some signs as two.
_LONGEST_TEXT = 120
# OR, AND, and the deepest test: NOT(OR(EXACT(IF(ISERROR(…))))).
_LEVELS_OF_A_CLUSTER = 7


@dataclass(frozen=True)
class Syntax:
    """How one kind of Excel wants a formula typed. `words` translates the English names."""

    separator: str = ";"
    decimal: str = ","
    words: dict[str, str] = field(default_factory=dict)


# fmt: off
SYNTAXES = {
    "en": Syntax(",", "."),
    "en;": Syntax(),
    "ru": Syntax(words={
        "IF": "ЕСЛИ", "AND": "И", "OR": "ИЛИ", "NOT": "НЕ", "COUNT": "СЧЁТ", "VALUE": "ЗНАЧЕН",
        "EXACT": "СОВПАД", "CHAR": "СИМВОЛ", "ISERROR": "ЕОШИБКА", "TRUE": "ИСТИНА", "FALSE": "ЛОЖЬ",
    }),
    "cs": Syntax(words={
        "IF": "KDYŽ", "AND": "A", "OR": "NEBO", "NOT": "NE", "COUNT": "POČET", "VALUE": "HODNOTA",
        "EXACT": "STEJNÉ", "CHAR": "ZNAK", "ISERROR": "JE.CHYBHODN", "TRUE": "PRAVDA", "FALSE": "NEPRAVDA",
    }),
}
# fmt: on


def as_formula(rules: Rules, exported: Table, syntax: Syntax) -> str:
    """For row 2 of the `exported` table. It gives the cluster's number, or "" if no rule holds."""
    writer, formula = _Writer(rules, exported, syntax), '""'
    ruled = [(number, found.rules) for number, found in enumerate(rules.clusters, 1) if found.rules]
    for number, alternatives in reversed(ruled):
        tests = [writer.all_of([writer.test(c) for c in rule.conditions]) for rule in alternatives]
        formula = writer.call("IF", writer.any_of(tests), str(number), formula)
    _require_fit(len(formula) < EXCEL_FORMULA_LENGTH and len(ruled) + _LEVELS_OF_A_CLUSTER <= EXCEL_NESTING)
    return f"={formula}"


def column_letters(exported: Table, name: str) -> str:
    """The letters that a spreadsheet shows above this column: A to Z, then AA and so on."""
    letters, number = "", [column.name for column in exported.columns].index(name) + 1
    while number:
        number, place = divmod(number - 1, 26)
        letters = chr(ord("A") + place) + letters
    return letters


def _require_fit(fits: bool) -> None:
    require(fits, tr("These rules are too long for one Excel formula. Copy them as SQL, or merge clusters."))


class _Writer:
    """Texts are compared with =, which knows no wildcards; numbers only once COUNT has found one there."""

    def __init__(self, rules: Rules, exported: Table, syntax: Syntax) -> None:
        self._syntax, self._speller = syntax, Speller()
        self._entries = {column: self._entry(column, exported) for column in rules.columns}

    def call(self, function: str, *arguments: str) -> str:
        _require_fit(len(arguments) <= EXCEL_ARGUMENTS)
        return f"{self._word(function)}({self._syntax.separator.join(arguments)})"

    def all_of(self, tests: list[str]) -> str:
        return self.call("AND", *tests) if len(tests) > 1 else tests[0] if tests else self._value(True)

    def any_of(self, tests: list[str]) -> str:
        return self.call("OR", *tests) if len(tests) > 1 else tests[0]

    def test(self, condition: Condition) -> str:
        entry = self._entries[condition.column]
        return (
            self._range(condition, entry) if isinstance(condition, Range) else self._among(condition, entry)
        )

    def _entry(self, column: Column, exported: Table) -> str:
        """The expression for the column's entry in row 2."""
        entry = f"{column_letters(exported, column.name)}2"
        if has_amounts(column):
            return self.call("VALUE", f'{entry}&""') if _has_numbers_as_text(column, exported) else entry
        if column.missing and column.take(column.gaps).contains("#").any():  # such as #N/A
            return self.call("IF", self.call("ISERROR", entry), '""', entry)
        return entry

    def _range(self, condition: Range, entry: str) -> str:
        ends = ((">=", condition.low), ("<", condition.high))
        bounds = [f"{entry}{sign}{self._value(end)}" for sign, end in ends if math.isfinite(end)]
        inside = self._value(False) if condition.only_gaps else self.all_of(bounds)
        if codes := condition.column.notation.no_answer_codes:
            is_code = self.any_of([f"{entry}={self._value(code)}" for code in codes])
            inside = self.call("IF", is_code, self._value(condition.gaps), inside)
        # Without its third argument, IF gives FALSE.
        otherwise = [self._value(True)] if condition.gaps else []
        return self.call("IF", self.call("COUNT", entry), inside, *otherwise)

    def _among(self, condition: Among, entry: str) -> str:
        spellings = self._speller.listed(condition)
        texts = [*spellings.texts, ""] if spellings.empty else spellings.texts
        tests = [f"{entry}={self._text(text)}" for text in texts]
        # To =, an empty entry is both 0 and FALSE.
        tests += [self.call("EXACT", entry, self._value(value)) for value in spellings.typed]
        return self.call("NOT", self.any_of(tests)) if condition.negated else self.any_of(tests)

    def _word(self, english: str) -> str:
        return self._syntax.words.get(english, english)

    def _value(self, value: float | bool) -> str:
        if isinstance(value, bool):
            return self._word(str(value).upper())
        return f"{value:.15G}".replace(".", self._syntax.decimal)

    def _text(self, text: str) -> str:
        """In pieces that Excel takes. A pasted tab or line break would end the formula."""
        parts = re.findall(rf"[\x01-\x1f]|[^\x00-\x1f]{{1,{_LONGEST_TEXT}}}", text) or [""]
        return "&".join(
            self.call("CHAR", str(ord(part))) if "" < part < " " else '"' + part.replace('"', '""') + '"'
            for part in parts
        )


def _has_numbers_as_text(column: Column, exported: Table) -> bool:
    entries = for_workbook(column, exported.source.reading)
    if entries.type != MIXED:
        return bool(entries.type == pa.string())
    return any(
        (stored_as(piece, EntryType.TEXT) & ~column.gaps[rows]).any() for rows, piece in pieces(entries)
    )
