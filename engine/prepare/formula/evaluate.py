"""A formula checked, and worked out on a table."""

import datetime
import difflib
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pyarrow as pa

from engine.core.arrays import Floats
from engine.core.errors import UserError, require
from engine.core.formatting import shortened
from engine.core.limits import MAX_FORMULA_BYTES
from engine.core.progress import Progress, unwatched
from engine.core.translation import tr
from engine.prepare.columns import ColumnFinder
from engine.prepare.formula.functions import FUNCTION_BY_NAME, TODAY, Function
from engine.prepare.formula.operators import operate
from engine.prepare.formula.syntax import (
    COMPARISONS,
    FormulaError,
    Node,
    parse,
    refuse_thousands,
    uses_semicolons,
)
from engine.prepare.formula.values import BLANK, SERIAL_ZERO, TRUTHS, Value, date, number, truth, value_of
from engine.prepare.ordering import ranks_of, suggested_order
from engine.tables.table import Column


def read_formula(formula: str) -> Node:
    """The formula's tree. A comma parts arguments if that makes sense, and is a decimal mark otherwise."""
    if uses_semicolons(formula):
        return _checked(parse(formula, decimal_comma=True))
    try:
        tree = _checked(parse(formula, decimal_comma=False))
    except FormulaError as error:
        try:
            tree = _checked(parse(formula, decimal_comma=True))
        except FormulaError as other:
            raise max(error, other, key=_reach) from None
        refuse_thousands(tree)
    else:
        _refuse_two_readings(formula, tree)
    return tree


def _refuse_two_readings(formula: str, tree: Node) -> None:
    """Whoever calls a function by its Russian or Czech name may mean 1.2 in ОКРУГЛ([A] * 1,2)."""
    if all(_function(node).name == node.word.upper() for node in tree.walk() if node.form == "call"):
        return
    try:
        other = _checked(parse(formula, decimal_comma=True))
    except FormulaError:
        return
    for node in other.walk():
        if node.form == "number" and "," in node.word:
            raise node.fault(
                tr(
                    "{number} can be one number or two. Put semicolons between arguments, "
                    "or write {fraction}.",
                    number=node.word,
                    fraction=node.word.replace(",", "."),
                )
            )


def reads_the_date(formula: str) -> bool:
    """Whether the formula calls TODAY(), and so needs a stored date."""
    return any(FUNCTION_BY_NAME.get(name.upper()) is TODAY for name in re.findall(r"([\w.]+)\s*\(", formula))


class _MeaningError(FormulaError):
    """The formula parses, but a call or a comparison in it is wrong."""


def _reach(error: FormulaError) -> float:
    """The reading that got further was more likely the one meant."""
    return np.inf if isinstance(error, _MeaningError) else error.start


def _checked(tree: Node) -> Node:
    for node in tree.walk():
        if node.form == "chain" and len(node.parts) > 3 and node.parts[1].word in COMPARISONS:
            message = tr("Compare two values at a time, as in AND([A] > 1, [A] < 5).")
            raise _MeaningError(message, node.start, node.end)
        if node.form == "call":
            function = _function(node)
            if not function.least <= len(node.parts) <= function.most:
                message = tr(
                    "{name} has the wrong number of arguments. It works within a row, as in {usage}.",
                    name=node.word,
                    usage=function.usage,
                )
                raise _MeaningError(message, node.start, node.end)
    return tree


def _function(call: Node) -> Function:
    name = call.word.upper()
    if name in FUNCTION_BY_NAME:
        return FUNCTION_BY_NAME[name]
    word = shortened(call.word, 40)
    if close := difflib.get_close_matches(name, FUNCTION_BY_NAME, 1, 0.7):
        message = tr("There is no function {name}. Did you mean {close}?", name=word, close=close[0])
    else:
        message = tr("There is no function {name}.", name=word)
    raise _MeaningError(message, call.start, call.start + len(call.word))


class Evaluator:
    """Works formulas out on one table. `today` and `orders` gain what a formula needs and they lack."""

    def __init__(
        self,
        columns: ColumnFinder,
        today: datetime.date | None = None,
        orders: Mapping[str, tuple[str, ...]] | None = None,
        progress: Progress = unwatched,
    ) -> None:
        self.today, self.orders = today, dict(orders or {})
        self._columns, self._progress = columns, progress
        self._held = 0

    def evaluate(self, formula: str) -> Value:
        tree = read_formula(formula)
        with np.errstate(all="ignore"):
            return self._value(tree)

    def _value(self, node: Node) -> Value:
        self._progress(0)
        try:
            return self._work_out(node)
        except FormulaError:
            raise
        except UserError as error:
            raise node.fault(str(error)) from None

    def _work_out(self, node: Node) -> Value:
        match node.form:
            case "number":
                return number(float(node.word.replace(",", ".")))
            case "text":
                return Value("text", pa.array([node.word])) if node.word else BLANK
            case "name" if node.word.lower() in TRUTHS:
                return truth(np.array([TRUTHS[node.word.lower()]]))
            case "name" | "column":
                return self._column(node.word)
            case "sign":
                return operate(node.word, number(0), self._value(node.parts[0]))
            case "percent":
                return operate("/", self._value(node.parts[0]), number(100))
            case "call":
                function = _function(node)
                return function.work(*([self._today()] if function is TODAY else self._arguments(node)))
        result = self._value(node.parts[0])
        for sign, operand in zip(node.parts[1::2], node.parts[2::2], strict=True):
            result = operate(sign.word, result, self._value(operand))
        return result

    def _arguments(self, call: Node) -> list[Value]:
        """They are all in memory at once, with those of the calls around this one."""
        held_before, values = self._held, []
        for node in call.parts:
            values.append(value := self._value(node))
            if node.form != "column" or value.kind != "number":  # that is the table's own array
                self._held += value.data.nbytes
            require(
                self._held <= MAX_FORMULA_BYTES,
                tr("This formula needs too much memory for so many rows. Split it into several columns."),
            )
        self._held = held_before
        return values

    def _column(self, name: str) -> Value:
        # Excel's tables write [@Price] for this row's price.
        column = self._columns.find(name if self._columns.table.get(name) else name.removeprefix("@"))
        return replace(value_of(column), ranks=cache(partial(self._ranks, name, column)))

    def _ranks(self, name: str, column: Column) -> Floats | None:
        order = self.orders.get(name) or suggested_order(column)
        if not order:
            return None
        self.orders[name] = order
        return ranks_of(column, order)

    def _today(self) -> Value:
        self.today = self.today or datetime.date.today()
        return date(np.array([float((self.today - SERIAL_ZERO).days)]))
