"""What a column's name hints at, in English, Russian and Czech. A hint only ever backs up the values."""

import re
from functools import lru_cache

_THINGS = (
    "cust|customer|client|user|member|emp|employee|student|patient|person|respondent|acc|acct|account|order"
    "|orderline|line|item|product|part|article|store|shop|branch|invoice|inv|receipt|ticket|card|policy"
    "|contract|case|claim|loan|serial|batch|lot|doc|document|transaction|tracking|flight|house|room|row"
    "|record|ref|reference|registration|passport|vendor|supplier|hospital|sample|phone|tax|vat|id"
)
# A name is about its last word in English ("Promo code"), and its first in Russian or Czech ("Код товара").
_CODE_LAST = re.compile(
    rf"(u|uu|gu)?ids?|\w*code|sku|isbn|ean|gtin|upc|ssn|icd|dx|diag(nosis)?|version|({_THINGS})id"
)
_CODE_FIRST = re.compile(
    r"id|k[óo]d\w*|číslo|cislo|ičo?|ico|dič|verze"
    r"|код|ид|инн|кпп|огрн|снилс|окато|октмо|оквэд|мкб|номер|табельный|артикул|штрихкод|версия|№"
)
_NUMBERED_THING = re.compile(rf"(.* )?({_THINGS}) ?(number|num|nbr|no|nr|key|#)")
_MAYBE_CODE = re.compile(
    rf"{_THINGS}|number|num|no|nr|#|key|inn|telephone|tel|mobile|fax"
    r"|индекс|клиент|сч[её]т|заказ|договор|телефон|тел|telefon|mobil|účet|faktura|objednávka|zákazník"
)
_POSTCODE = re.compile(r"(.* )?(zip|postal|post(?= ?code)|psč|psc|plz|postleitzahl|почтовый индекс)( ?code)?")
_PLACE = re.compile(
    r"region|district|county|province|municipality|kraj|okres|obec|orp|регион|область|район|округ"
)
_PERSON = re.compile(
    r"(.* )?((first|last|middle|given|family|full|sur|fore|nick|user) ?name)"
    r"|(customer|client|employee|patient|student|contact|respondent) ?name|name"
    r"|(фио|ф и о|фамилия|отчество|příjmení|prijmeni)( .*)?|имя( клиента)?|(křestní )?jm[ée]no( a příjmení)?"
)
_MONEY_OR_QUANTITY = re.compile(
    r"price|cost|amount|amt|sum|total|sales?|spen[dt]\w*|revenue|income|salary|wage|fee|pay(ment)?|paid"
    r"|charges?|balance|profit|value|qty|quantity|units|stock|usd|eur|rub|czk"
    r"|цен[аы]|стоимость|сумма|выручка|доход|зарплата|оклад|плат[её]ж|оплата|остаток|продажи|количество|кол|руб"
    r"|cena|částka|castka|tržb[ay]|příjem|mzda|plat(ba)?|poplatek|množství|mnozstvi|kč|ks"
)
_OTHER_MEASURE = re.compile(r"score|count|rate|share|length|age|avg|mean|число|балл|доля|počet|pocet|podíl")
_PREPOSITIONS = frozenset(
    {"of", "on", "by", "per", "in", "for", "with", "from", "at", "по", "на", "за", "в", "za"}
)
_YEAR = re.compile(r"\w*year|yr|fy|год|года|rok|roku")
_ORIGIN = re.compile(
    r"birth|born|buil[dt]|blt|found|establ|construct|manufact|model|renov|remod"
    r"|рожд|постро|выпуск|основан|naroz|výrob|vyrob|založ|stavb"
)
_DATE = re.compile(
    r"(?i:(?<![^\W\d_])(?<!to[ _-])(date|datum|дата)(?![^\W\d_])|^(day|den|dne|день|dob|born|birthday)$)"
    r"|[a-z](?<!To)Date\b"
)
_DURATION = re.compile(
    r"duration|length|hours|worked|elapsed|spent|длительность|продолжительность|отработано|délka|doba|trvání"
)


@lru_cache(maxsize=64)
def words_of(name: str) -> tuple[str, ...]:
    """The name's words in lower case: "orderNo_2" has "order" and "no"."""
    return tuple(re.findall(r"[^\W\d_]+|[№#]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def names_a_code(name: str) -> bool:
    """Whether the name says outright that the values identify something: "Customer ID", "ORDERNUMBER"."""
    words = _subject(name)
    if not words or _has(_OTHER_MEASURE, words[-1:]) or names_money_or_quantity(words[-1]):
        return False
    return bool(
        _CODE_LAST.fullmatch(words[-1])
        or _CODE_FIRST.fullmatch(words[0])
        or _CODE_FIRST.fullmatch(words[-1])
        or _NUMBERED_THING.fullmatch(" ".join(words))
        or names_a_postcode(name)
    )


def may_name_a_code(name: str) -> bool:
    """As `names_a_code`, but also for a name that a measure could have: "Account", "Phone", "Number"."""
    words = _subject(name)
    if names_a_code(name) or not words:
        return bool(words)
    if names_money_or_quantity(name) or _has(_OTHER_MEASURE, words) or words != words_of(name):
        return False
    counts_things = len(words) > 1 and (words[-2].endswith("s") or name.rstrip().endswith(")"))
    return bool(_MAYBE_CODE.fullmatch(words[-1])) and not counts_things  # "Farms (number)"


def names_a_postcode(name: str) -> bool:
    """Such as "ZIP", "POSTALCODE" or "PSČ"."""
    return bool(_POSTCODE.fullmatch(" ".join(_subject(name))))


def names_a_place(name: str) -> bool:
    """Whether the whole name is a kind of district, which a number can only be the code of."""
    return bool(_PLACE.fullmatch(" ".join(words_of(name))))


def names_a_person(name: str) -> bool:
    """Such as "First name", "ФИО" or "Příjmení"."""
    return bool(_PERSON.fullmatch(" ".join(words_of(name))))


def names_money_or_quantity(name: str) -> bool:
    """Whether the name is that of an amount, of which 99 and 999 are everyday values."""
    return _has(_MONEY_OR_QUANTITY, words_of(name))


def names_a_year(name: str) -> bool:
    """Such as "Year", "YEAR_ID" or "Год", but not "Visits per year"."""
    return _has(_YEAR, _subject(name))


def names_an_origin(name: str) -> bool:
    """Whether a year under this name would tell an age: "Year_Birth", "Год постройки"."""
    return bool(_ORIGIN.search(name.lower()))


def names_a_date(name: str) -> bool:
    """Such as "Hire Date", but not "Sales to date"."""
    return bool(_DATE.search(name))


def names_a_duration(name: str) -> bool:
    """Such as "Hours worked" or "Délka hovoru"."""
    return _has(_DURATION, words_of(name))


def _subject(name: str) -> tuple[str, ...]:
    """The words before any preposition: "Lines of code" is about lines."""
    words = words_of(name)
    return words[: next((at for at, word in enumerate(words) if word in _PREPOSITIONS), len(words))]


def _has(pattern: re.Pattern[str], words: tuple[str, ...]) -> bool:
    return any(map(pattern.fullmatch, words))
