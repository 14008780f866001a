"""Numbers and lists as they are shown to people."""

import math
from collections.abc import Sequence


def number_text(value: float | None) -> str:
    """About three significant digits, but never fewer than a whole number has."""
    if value is None or math.isnan(value):
        return "–"
    size = abs(value)
    if 100 <= size < 1e15:
        return f"{value:,.0f}"
    return f"{value + 0.0:.3g}"


def share_text(share: float | None) -> str:
    if share is None or math.isnan(share):
        return "–"
    if 0 < share < 0.001:
        return "<0.1%"
    return f"{share:.1%}" if 0 < share < 0.095 or 0.995 <= share < 1 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def shortened(text: str, length: int) -> str:
    """Cut in the middle, since long names often differ only at their ends."""
    text = " ".join(text.split())
    if len(text) <= length:
        return text
    tail = (length - 1) // 3
    return f"{text[: length - 1 - tail].rstrip()}…{text[len(text) - tail :].lstrip()}"


def duration_text(seconds: float) -> str:
    if seconds < 90:
        return counted(math.ceil(seconds), "second")
    return (
        counted(round(seconds / 60), "minute") if seconds < 5400 else counted(round(seconds / 3600), "hour")
    )
