"""Settle what a column's own values can leave open: is 1,234 about one, and is 01/02 in January?"""

import re
from collections import Counter
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from engine.core.translation import Text, later
from engine.tables.parse.dates import EITHER_ORDER, order_votes
from engine.tables.parse.drafts import Draft
from engine.tables.parse.numbers import proven_mark
from engine.tables.reading import Mark, Reading

T = TypeVar("T")


class Settled(NamedTuple, Generic[T]):
    """A convention as it was settled, with the notes on what was only guessed."""

    for_file: T
    by_column: dict[str, T]  # where a column's own values settle it
    notes: list[Text]


def settle_decimal(drafts: list[Draft], reading: Reading, tick: Callable[[], None]) -> Settled[Mark]:
    """By the column's values, then the user's choice, then the other columns, then the separator."""
    numeric = [draft for draft in drafts if draft.likely == "number" and len(draft.written)]
    proven = {draft.name: proof for draft in numeric if (proof := proven_mark(draft.written, tick))}
    if reading.decimal:
        return Settled(reading.decimal, proven, [])
    open_entries = (
        (draft, text)
        for draft in numeric
        if draft.name not in proven
        for text in draft.written.slice(0, 1000).drop_null().to_pylist()
        if re.search(r"\d[.,]\d{3}(?!\d)", text)
    )
    votes = Counter(proven.values())
    mark: Mark = votes.most_common(1)[0][0] if votes else "," if reading.separator == ";" else "."
    if (first_open := next(open_entries, None)) is None:
        return Settled(mark, proven, [])
    draft, text = first_open
    sign: Mark = "," if "," in text else "."
    if not votes and sign == ".":
        # 1.234 beside a bare 987 is a thousand; with decimals it would stand beside 987.000.
        grouped = reading.separator != "," and any(re.fullmatch(r"\s*\d{3}\s*", t) for t in draft.glance)
        mark = "," if grouped else "."
    if (len(votes) == 1 and sign == mark) or (sign == mark == "." and reading.separator == ","):
        return Settled(mark, proven, [])
    return Settled(mark, proven, [_mark_note(sign, mark, column=draft.name, example=text.strip())])


def _mark_note(sign: Mark, mark: Mark, **places: str) -> Text:
    """Says how the `sign` of a number such as 1,234 is read, where `mark` is the decimal mark."""
    if sign == mark == ".":
        return later(
            "In “{column}”, the point of {example} is read as the decimal mark. "
            "If that is wrong, set the decimal mark to a comma.",
            **places,
        )
    if sign == mark:
        return later(
            "In “{column}”, the comma of {example} is read as the decimal mark. "
            "If that is wrong, set the decimal mark to a point.",
            **places,
        )
    if sign == ".":
        return later(
            "In “{column}”, the point of {example} is read as splitting thousands. "
            "If that is wrong, set the decimal mark to a point.",
            **places,
        )
    return later(
        "In “{column}”, the comma of {example} is read as splitting thousands. "
        "If that is wrong, set the decimal mark to a comma.",
        **places,
    )


def settle_day_first(
    drafts: list[Draft], reading: Reading, mark: Mark, tick: Callable[[], None]
) -> Settled[bool | None]:
    """By the column's values, then the user's choice, then the other columns, then the punctuation."""
    examples = {
        draft.name: (draft, text)
        for draft in drafts
        if draft.likely == "date"
        for text in draft.glance
        if re.match(EITHER_ORDER, text)
    }
    votes = {name: order_votes(draft.written, tick) for name, (draft, _) in examples.items()}
    proven: dict[str, bool | None] = {
        name: orders.most_common()[0][0] for name, orders in votes.items() if orders
    }
    notes = [_both_orders_note(name, proven[name]) for name, orders in votes.items() if len(orders) == 2]
    if reading.day_first is not None or not examples:
        return Settled(reading.day_first, proven, notes)
    if proven:
        day_first = Counter(proven.values()).most_common(1)[0][0]
    else:
        day_first = mark == "," or any("." in text[:3] for _, text in examples.values())
    notes += [
        _open_order_note(day_first, column=name, example=text.strip())
        for name, (_, text) in examples.items()
        if name not in proven
    ]
    return Settled(day_first, proven, notes)


def _both_orders_note(column: str, day_first: bool | None) -> Text:
    if day_first:
        return later(
            "“{column}” has dates with the day first and dates with the month first. "
            "Those that could be either are taken to have the day first.",
            column=column,
        )
    return later(
        "“{column}” has dates with the day first and dates with the month first. "
        "Those that could be either are taken to have the month first.",
        column=column,
    )


def _open_order_note(day_first: bool | None, **places: str) -> Text:
    if day_first:
        return later(
            "The dates of “{column}”, such as {example}, could have the day or the month first. "
            "They are read with the day first; if that is wrong, set the date order.",
            **places,
        )
    return later(
        "The dates of “{column}”, such as {example}, could have the day or the month first. "
        "They are read with the month first; if that is wrong, set the date order.",
        **places,
    )
