"""Give a workbook's column the number format that its entries have."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from engine.core.translation import Text, later
from engine.tables.column import Column
from engine.tables.number_formats import meaning_of

# A format that changes what a number shows as needs this share of the entries.
_NEARLY_ALL = 0.9


def with_number_format(column: Column, formats: Sequence[str]) -> tuple[Column, list[Text]]:
    """`formats` are those of a sample of the column's typed entries, with "" for General."""
    counts = Counter(formats)
    if column.kind == "date":  # a serial number among the dates is a date that lost its format
        counts = Counter({code: count for code, count in counts.items() if _shows_dates(code)})
    if not any(counts):
        return column, []
    meanings = Counter(meaning_of(code) for code in counts.elements())
    [(meaning, count)] = meanings.most_common(1)
    currencies = sorted({found.currency for found in meanings} - {""})
    if len(currencies) > 1:
        signs = ", ".join(currencies)
        note = later(
            "“{column}” mixes currencies ({signs}). The amounts are not converted, "
            "and exports lack the signs.",
            column=column.name,
            signs=signs,
        )
        return replace(column, notation=msgspec.structs.replace(column.notation, unit=signs)), [note]
    timed = column.notation.measure in ("time", "duration") and meaning.sort in ("time", "duration")
    if column.kind == "date" or timed or count >= _NEARLY_ALL * counts.total():
        fits = [code for code, _ in counts.most_common() if meaning_of(code) == meaning]
    else:
        note = later(
            "The numbers of “{column}” have several formats, so they are shown and exported without any.",
            column=column.name,
        )
        shows_otherwise = any(found.sort in ("percent", "code") or found.currency for found in meanings)
        return column, [note] if shows_otherwise and column.kind == "number" else []
    notation = msgspec.structs.replace(column.notation, number_format=fits[0])
    if meaning.sort == "percent":
        notation = msgspec.structs.replace(notation, measure="percent")
    elif meaning.sort == "duration" and notation.measure == "time":
        notation = msgspec.structs.replace(notation, measure="duration")
    elif meaning.currency:
        notation = msgspec.structs.replace(notation, unit=meaning.currency)
    return replace(column, notation=notation), []


def _shows_dates(number_format: str) -> bool:
    return meaning_of(number_format).sort in ("date", "time")
