"""The text of a formula to a tree, with Excel's precedence, in either of Excel's two dialects."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from engine.core.errors import UserError
from engine.core.formatting import count_text
from engine.core.limits import MAX_FORMULA_DEPTH, MAX_FORMULA_LENGTH
from engine.core.translation import tr

if TYPE_CHECKING:
    from lark import Lark, UnexpectedInput

# As in Excel's tables, an apostrophe escapes a sign. Paired brackets, as in [Price [EUR]], need none.
_ESCAPED = r"[\[\]'#@]"
_LETTER = rf"'{_ESCAPED}|'(?!{_ESCAPED})|[^\[\]']"
_COLUMN = rf"\[(?:{_LETTER}|\[(?:{_LETTER})*\])+\]"
_TEXT = r'"(?:[^"]|"")*"|[“„][^“”]*[“”]|«[^»]*»'
_COLUMN_OR_TEXT = re.compile(f"{_COLUMN}|{_TEXT}")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_BARE_DATE = re.compile(r"(?<![\w.])(\d{4}-\d\d-\d\d|\d\d?([./]) ?\d\d?\2 ?(19|20)\d\d)(?![\w.])")
COMPARISONS = frozenset({"<=", ">=", "<>", "!=", "==", "=", "<", ">", "≤", "≥", "≠"})
_JOINERS = frozenset({"AND", "OR", "И", "ИЛИ", "A", "NEBO"})
# Operators of one rank form a flat chain, so that a long sum is not a deep tree.
_GRAMMAR = r"""
    ?start: "="? comparison
    ?comparison: joined (COMPARE joined)* -> chain
    ?joined: sum (JOIN sum)* -> chain
    ?sum: product (SIGN product)* -> chain
    ?product: power (TIMES power)* -> chain
    ?power: signed (POWER signed)* -> chain
    ?signed: SIGN signed -> sign | percent
    ?percent: percent PERCENT -> percent | atom
    ?atom: NUMBER | TEXT | COLUMN | NAME
        | OPEN comparison CLOSE -> brackets
        | NAME OPEN (comparison ("{separator}" comparison)*)? CLOSE -> call
    COMPARE: {comparisons}
    JOIN: "&"
    SIGN: "+" | "-" | "−"
    TIMES: "*" | "/"
    POWER: "^"
    PERCENT: "%"
    OPEN: "("
    CLOSE: ")"
    NUMBER: /([0-9]+({mark}[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?/
    TEXT: /{text}/
    COLUMN: /{column}/
    NAME: /[^\W\d][\w.]*/
    %ignore /\s+/
"""

Form = Literal["number", "text", "column", "name", "operator", "sign", "percent", "brackets", "call", "chain"]
_FORM_OF_TOKEN: dict[str, Form] = {"NUMBER": "number", "TEXT": "text", "COLUMN": "column", "NAME": "name"}


class FormulaError(UserError):
    """A fault in a formula. `start` and `end` are the positions in its text of the part at fault."""

    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message)
        self.start, self.end = start, end


@dataclass(frozen=True)
class Node:
    """A part of a formula. `word` is a literal, a name or an operator. A chain has operators as odd parts."""

    form: Form
    word: str
    start: int
    end: int
    parts: tuple["Node", ...] = ()

    def fault(self, message: str) -> FormulaError:
        return FormulaError(message, self.start, self.end)

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()


def uses_semicolons(formula: str) -> bool:
    """Whether a semicolon stands outside the formula's names and texts."""
    return ";" in _bare(formula)


def unfinished_name(start: str) -> str:
    """The name being typed at the end of this start of a formula, such as "[Inc" or "ROU", if any."""
    found = re.search(r'["“„«].*|\[.*|(?<![\w.])[^\W\d][\w.]*$', _bare(start), re.DOTALL)
    return "" if found is None or found[0][0] in '"“„«' else start[found.start() :]


def parse(formula: str, decimal_comma: bool) -> Node:
    """With `decimal_comma`, arguments are parted by semicolons and a number may hold a comma or a point."""
    from lark import UnexpectedInput

    if len(formula) > MAX_FORMULA_LENGTH:
        message = tr(
            "A formula can be {limit} characters long at most. Split it into several columns.",
            limit=count_text(MAX_FORMULA_LENGTH),
        )
        raise FormulaError(message, MAX_FORMULA_LENGTH, len(formula))
    if not formula.strip("= \t\r\n"):
        raise FormulaError(tr("The formula is empty."), 0, len(formula))
    if day := _BARE_DATE.search(_bare(formula)):  # it would be worked out as a difference or a quotient
        raise FormulaError(tr("Write a date as in DATE(2024, 1, 31)."), *day.span())
    try:
        return _node(_parser(decimal_comma).parse(formula), 0)
    except UnexpectedInput as error:
        raise _explained(error, formula) from None


def refuse_thousands(tree: Node) -> None:
    """With no semicolon to show the dialect, 200,000 may mean 200 or 200000."""
    for node in tree.walk():
        if node.form == "number" and _THOUSANDS.fullmatch(node.word):
            raise node.fault(
                tr(
                    "{number} can be read in two ways. Write {whole} or {fraction}.",
                    number=node.word,
                    whole=node.word.replace(",", ""),
                    fraction=node.word.replace(",", "."),
                )
            )


def reference(name: str) -> str:
    """A column's name as a formula writes it."""
    plain = f"[{name}]"
    if re.fullmatch(_COLUMN, plain) and _name_in(plain) == name:
        return plain
    return "[{}]".format(re.sub(_ESCAPED, r"'\g<0>", name))


def literal(text: str) -> str:
    """A text as a formula writes it."""
    return '"{}"'.format(text.replace('"', '""'))


def _name_in(written: str) -> str:
    name = written[3:-2] if written.startswith("[@[") and written.endswith("]]") else written[1:-1]
    return re.sub(f"'({_ESCAPED})", r"\1", name)


def _bare(formula: str) -> str:
    """The formula with spaces in the place of its names and texts."""
    return _COLUMN_OR_TEXT.sub(lambda found: " " * len(found[0]), formula)


@cache
def _parser(decimal_comma: bool) -> "Lark":
    from lark import Lark

    separator, mark = (";", "[.,]") if decimal_comma else (",", r"\.")
    comparisons = " | ".join(map(literal, sorted(COMPARISONS)))
    grammar = _GRAMMAR.format(
        separator=separator, mark=mark, text=_TEXT, column=_COLUMN, comparisons=comparisons
    )
    return Lark(grammar, parser="lalr")


def _node(parsed: Any, depth: int) -> Node:
    while not isinstance(parsed, str) and parsed.data == "chain" and len(parsed.children) == 1:
        parsed = parsed.children[0]
    if isinstance(parsed, str):
        return _leaf(parsed)
    if depth > MAX_FORMULA_DEPTH:
        while not isinstance(parsed, str):
            parsed = parsed.children[0]
        raise _leaf(parsed).fault(
            tr(
                "A formula can be nested {limit} levels deep at most. Split it into several columns.",
                limit=MAX_FORMULA_DEPTH,
            )
        )
    form, parts = str(parsed.data), tuple(_node(child, depth + 1) for child in parsed.children)
    start, end = parts[0].start, parts[-1].end
    match form:
        case "call":
            return Node("call", parts[0].word, start, end, parts[2:-1])
        case "brackets":
            return Node("brackets", "", start, end, parts[1:-1])
        case "sign":
            return Node("sign", parts[0].word, start, end, parts[1:])
        case "percent":
            return Node("percent", "", start, end, parts[:1])
    return Node("chain", "", start, end, parts)


def _leaf(token: Any) -> Node:
    form, word = _FORM_OF_TOKEN.get(token.type, "operator"), str(token)
    if form == "text":
        word = word[1:-1].replace('""', '"')
    elif form == "column":
        word = _name_in(word)
    return Node(form, word, token.start_pos, token.end_pos)


def _explained(error: "UnexpectedInput", formula: str) -> FormulaError:
    token = getattr(error, "token", None)
    if token is not None and token.type == "$END":
        bare, end = _bare(formula), len(formula.rstrip())
        if bare.count("(") > bare.count(")"):
            return FormulaError(tr("A closing bracket is missing."), end - 1, end)
        return FormulaError(tr("The formula ends too soon."), end - 1, end)
    start = error.pos_in_stream or 0
    found = formula[start] if token is None else str(token)
    if found == "[":
        return FormulaError(tr("This column name has no closing ]."), start, len(formula))
    if found in '"“„«':
        return FormulaError(tr("This text has no closing quotation mark."), start, len(formula))
    if found == "'":
        return FormulaError(tr('Put text in double quotation marks, as in "Prague".'), start, start + 1)
    if found.upper() in _JOINERS:
        message = tr("Put {name} before its tests, as in {name}([A] > 1, [B] > 2).", name=found.upper())
    else:
        message = tr("“{found}” is not expected here.", found=found)
    return FormulaError(message, start, start + len(found))
