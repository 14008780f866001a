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
from engine.core.errors import UserError
from engine.core.progress import Progress, unwatched
from engine.core.translation import tr
from engine.prepare.columns import ColumnFinder
from engine.prepare.formula.functions import FUNCTION_BY_NAME, TODAY, Function
from engine.prepare.formula.operators import operate
from engine.prepare.formula.syntax import FormulaError, Node, parse, refuse_thousands, uses_semicolons
from engine.prepare.formula.values import BLANK, SERIAL_ZERO, TRUTHS, Value, date, number, truth, value_of
from engine.prepare.ordering import ranks_of, suggested_order
from engine.tables.table import Column


def read_formula(formula: str) -> Node:
    """The formula's tree. A comma parts arguments if that makes sense, and is a decimal mark otherwise."""
    if uses_semicolons(formula):
        return _checked(parse(formula, decimal_comma=True))
    try:
        return _checked(parse(formula, decimal_comma=False))
    except FormulaError as error:
        try:
            tree = _checked(parse(formula, decimal_comma=True))
        except FormulaError as other:
            raise max(error, other, key=_reach) from None
    refuse_thousands(tree)
    return tree


def reads_the_date(formula: str) -> bool:
    """Whether the formula calls TODAY(), and so needs a stored date."""
    return any(FUNCTION_BY_NAME.get(name.upper()) is TODAY for name in re.findall(r"([\w.]+)\s*\(", formula))


class _CallError(FormulaError):
    """The formula parses, but a call in it is wrong."""


def _reach(error: FormulaError) -> float:
    """The reading that got further was more likely the one meant."""
    return np.inf if isinstance(error, _CallError) else error.start


def _checked(tree: Node) -> Node:
    for node in tree.walk():
        if node.form == "call":
            function = _function(node)
            if not function.least <= len(node.parts) <= function.most:
                message = tr(
                    "{name} has the wrong number of arguments. It works within a row, as in {usage}.",
                    name=node.word,
                    usage=function.usage,
                )
                raise _CallError(message, node.start, node.end)
    return tree


def _function(call: Node) -> Function:
    name = call.word.upper()
    if name in FUNCTION_BY_NAME:
        return FUNCTION_BY_NAME[name]
    if close := difflib.get_close_matches(name, FUNCTION_BY_NAME, 1, 0.7):
        message = tr("There is no function {name}. Did you mean {close}?", name=call.word, close=close[0])
    else:
        message = tr("There is no function {name}.", name=call.word)
    raise _CallError(message, call.start, call.start + len(call.word))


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
                arguments = [self._today()] if function is TODAY else map(self._value, node.parts)
                return function.work(*arguments)
        result = self._value(node.parts[0])
        for sign, operand in zip(node.parts[1::2], node.parts[2::2], strict=True):
            result = operate(sign.word, result, self._value(operand))
        return result

    def _column(self, name: str) -> Value:
        # Excel's tables write [@Price] for this row's price.
        column = self._columns.find(name if self._columns.get(name) else name.removeprefix("@"))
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
