"""Noticing that a table holds order lines, and which steps would give one row per customer."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import every_nth
from engine.prepare.formula.syntax import literal, reference
from engine.prepare.grouping import MOST_SHARES
from engine.prepare.keys import keys_of
from engine.prepare.run import prepare
from engine.prepare.steps import Group, NewColumn, Step
from engine.tables.entries import all_whole
from engine.tables.parse.dates import DAY
from engine.tables.parse.name_hints import may_name_a_code, names_a_code, words_of
from engine.tables.table import Column, Table, category_key, unique_name

# Each pattern is tried at the start of every word of a name, without case or accents.
_CUSTOMER = (
    r"cust|client|user|member|buyer|shopper|account|card|patient|guest|donor|payer|subscriber|person"
    r"|e ?mail"
    r"|клиент|покупател|контрагент|заказчик|пользовател|абонент|плательщик|карт|фио"
    r"|zakazn|klient|odberatel|uzivatel|kupujic|kart|clen"
)
# These stand for the customer where nothing is called so.
_CONTACT = r"phone|compan|firm|partner|телефон|инн\b|компани|организаци|партнер|telefon|ico?\b|spolecnost"
# What completes a stem to one thing, as in Карта. A plural, such as Users or Карты, names a count.
_SINGULAR = r"а|ь|я|ая|a|ka|ik|ce"
_TRAIT = (
    r"type|segment|group|class|categor|city|state|countr|region|zip|post|age\b|since|status|rating|score|count"
    r"|balance|manager|тип|сегмент|групп|категор|город|регион|возраст|статус|менеджер|typ|skupin|mest|kraj|vek|psc"
)
_GOODS = r"prod|item|sku|stock|article|store|shop\b|товар|артикул|номенклат|магазин|zbozi|polozk|prodejn"
_ORDER = (
    r"order|invoice|receipt|transaction|basket|bill|ticket|чек|заказ(?!чик)|накладн|документ|счет"
    r"|регистратор"
    r"|objednav|faktur|uctenk|doklad|transakc"
)
_CATEGORY = r"categor|department|категор|групп|раздел|kategor|skupin|druh|sortiment"
_AMOUNT = (
    r"amount|amt|total|sales|revenue|sum\b|spen[dt]|turnover|paid|payment|value|сумм|выручк|стоимост|итог|оборот"
    r"|оплат|castka|trzb|celkem|suma|obrat|utrat|hodnota"
)
_EXTRA = (
    r"discount|tax|vat\b|shipping|deliver|freight|bonus|points|скид[ко]|ндс|налог|достав|бонус|балл"
    r"|slev|dph|doprav|postovn"
)
# "VAT total" is an extra, but "Total with VAT" is the amount.
_WITH_EXTRA = re.compile(
    r"\b(?:with|without|incl?|including|excl?|excluding|after|before|net of|pre|со?|без|после|до|учет[ао]м?"
    rf"|вычетом|включая|вкл|se?|bez|vc|vcetne|po|pred) (?:{_EXTRA})\w*(?: (?:and|и|a) (?:{_EXTRA})\w*)?"
)
_RETURN = re.compile(r"return|refund|credit note|возврат( .*)?|vratka|vrácení( zboží)?|dobropis")
# No status: an order whose status is "return" was bought first, so it is no negative sale.
_OPERATION = r"type|kind|operation|тип|вид|операци|признак|typ|druh|operac|pohyb"
_PRICE = r"price|цена|cena"
_QUANTITY = r"quantity|qty|units|items|pieces|кол|штук|mnozstvi|pocet|ks\b|kusu"
_OTHER_DATE = r"birth|ship|deliver|regist|sign|due|рожд|достав|отгруз|регистр|naroz|doruc|dodan|splatn"
_LEAST_CUSTOMERS = 10
_LEAST_LINES_EACH = 1.2
_GLANCE_LINES = 20_000
_SPREAD_LINES = 200_000


@dataclass(frozen=True)
class GroupOffer:
    """`steps` end with the grouping; `customers` is how many values the column `key` has."""

    steps: tuple[Step, ...]
    key: str
    customers: int


def offer_grouping(table: Table) -> GroupOffer | None:
    """An offer, if an identifier repeats on different dates beside an amount."""
    dates = [column for column in table.columns if column.kind == "date"]
    dates.sort(key=lambda column: (_named(column, _OTHER_DATE), not _named(column, _ORDER)))
    if not dates:
        return None
    date = dates[0]
    named = [column for column in table.columns if _could_identify(column) and _named(column, _CUSTOMER)]
    amount, making = _amount(table, by_name_only=not named)
    if amount is None:
        return None
    if not named:
        coded = [c for c in table.columns if names_a_code(c.name) or _named(c, _CONTACT)]
        named = [c for c in coded if _could_identify(c) and not _named(c, f"{_GOODS}|{_ORDER}")]
    counts = {column: keys_of(column).count(table.is_data) for column in named}
    repeating = [c for c in named if len(c) - c.missing >= _LEAST_LINES_EACH * counts[c]]
    # An identifier of the rows themselves marks a table of people, whatever else repeats in it.
    if any(may_name_a_code(column.name) and column not in repeating for column in named):
        return None
    for key in sorted(repeating, key=lambda column: not names_a_code(column.name)):
        if counts[key] >= _LEAST_CUSTOMERS and _share_of_other_days(key, date) > 0:
            order = _order(table, key, date)
            if signing := _signed(table, amount, making):
                amount, making = signing.name, (*making, signing)
            step = Group((key.name,), date.name, amount, order.name if order else None, _category(table))
            return GroupOffer((*making, step), key.name, counts[key])
    return None


def _named(column: Column, pattern: str) -> bool:
    spaced = " ".join(words_of(re.sub("(?<=[а-я])(?=[А-Я])", " ", column.name))).replace("№", "no")
    plain = "".join(sign for sign in unicodedata.normalize("NFD", spaced) if not unicodedata.combining(sign))
    return bool(re.search(rf"\b(?:{pattern})", _WITH_EXTRA.sub("", plain)))


def _could_identify(column: Column) -> bool:
    if column.kind in ("date", "empty") or _named(column, f"{_TRAIT}|{_AMOUNT}|{_QUANTITY}"):
        return False
    if column.kind != "number":
        return True
    one_thing = rf"(?:{_ORDER}|{_CUSTOMER}|{_CONTACT})(?:{_SINGULAR})?\b"
    a_name = may_name_a_code(column.name) or _named(column, one_thing)
    low, high = column.extent
    return a_name and high - low > 1 and all_whole(column.numbers[:_GLANCE_LINES])


def _amount(table: Table, by_name_only: bool) -> tuple[str | None, tuple[Step, ...]]:
    """The amount's name, and the step that makes it where the table has only a price and a quantity."""
    numbers = [
        column
        for column in table.columns
        if column.kind == "number"
        and column.notation.measure == "amount"
        and not _named(column, _EXTRA)
        and not names_a_code(column.name)
    ]

    def first(pattern: str, unless: str = "$^") -> Column | None:
        return next((c for c in numbers if _named(c, pattern) and not _named(c, unless)), None)

    price, quantity = first(_PRICE), first(_QUANTITY, _PRICE)
    if amount := first(_AMOUNT, _QUANTITY):
        return amount.name, ()
    if price and quantity:
        name = unique_name("Amount", (column.name for column in table.columns))
        return name, (NewColumn(name, f"{reference(price.name)} * {reference(quantity.name)}"),)
    if price or by_name_only:
        return price.name if price else None, ()
    others = [column for column in numbers if not _named(column, f"{_CUSTOMER}|{_ORDER}|{_TRAIT}")]
    others.sort(
        key=lambda c: (not c.notation.is_money, _named(c, _QUANTITY), all_whole(c.numbers[:_GLANCE_LINES]))
    )
    return others[0].name if others else None, ()


def _signed(table: Table, amount: str, making: tuple[Step, ...]) -> NewColumn | None:
    """The step that makes returns negative, where a column names them and no amount has a sign."""
    for column in table.columns:
        if column.kind != "category" or not _named(column, _OPERATION) or _named(column, _CUSTOMER):
            continue
        returns = [level for level in column.categories.levels if _RETURN.fullmatch(category_key(level))]
        if len(returns) == 1 and not prepare(table, making).table.column(amount).extent[0] < 0:
            name = unique_name("Net amount", (other.name for other in table.columns))
            test, value = f"{reference(column.name)} = {literal(returns[0])}", reference(amount)
            return NewColumn(name, f"IF({test}, -ABS({value}), {value})")
    return None


def _share_of_other_days(column: Column, date: Column) -> float:
    """How many lines fall on another day than a line with the same value: none, for an order's number."""
    # Lines from all over the table, since a sorted file's first lines may all be of one day.
    codes, bound = keys_of(column)
    lines = every_nth(len(codes), _SPREAD_LINES)
    codes, days = codes[lines], np.floor(date.numbers[lines] / DAY)
    day_of_code = np.zeros(bound + 1)
    day_of_code[codes] = days
    return float(np.mean((np.abs(day_of_code[codes] - days) > 0) & (codes >= 0)))


def _category(table: Table) -> str | None:
    """The name of the coarsest category of goods."""
    start = np.arange(min(table.n_rows, _GLANCE_LINES))
    sizes = {
        column.name: keys_of(column.take(start)).count()
        for column in table.columns
        if column.kind == "category" and _named(column, _CATEGORY) and not _named(column, _CUSTOMER)
    }
    return min(
        (name for name in sizes if 1 < sizes[name] <= MOST_SHARES), key=sizes.__getitem__, default=None
    )


def _order(table: Table, key: Column, date: Column) -> Column | None:
    start = np.arange(min(table.n_rows, _GLANCE_LINES))
    named = (column for column in table.columns if _named(column, _ORDER) and _could_identify(column))
    for column in named:
        # Tills start their numbers again now and then, so a few may recur.
        if column is not key and _share_of_other_days(column.take(start), date.take(start)) < 0.2:
            return column
    return None
