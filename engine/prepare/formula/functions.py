"""The functions that a formula may call, under their names in English, Russian and Czech Excel."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
import pyarrow.compute as pc

from engine.core.arrays import Floats
from engine.prepare.formula import date_functions as dates
from engine.prepare.formula import text_functions as texts
from engine.prepare.formula.operators import compare, concatenate, operate
from engine.prepare.formula.values import BLANK, Value, choose, date, number, text, truth, without_noise


@dataclass(frozen=True)
class Function:
    """`usage` opens with the English name. `work` takes from `least` to `most` values."""

    usage: str
    other_names: str
    work: Callable[..., Value]
    least: int = 1
    most: float = 1

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]


def _if(test: Value, then: Value, otherwise: Value | None = None) -> Value:
    return choose([truth(np.zeros(1)) if otherwise is None else otherwise, then], test.truths())


def _first_that_holds(tests: Sequence[Value], results: Sequence[Value], otherwise: Value) -> Value:
    picks = np.full(1, float(len(results)))
    for position in reversed(range(len(results))):
        holds = tests[position].truths()
        picks = np.where(holds == 0, picks, holds * position)
    return choose([*results, otherwise], picks)


def _ifs(*pairs: Value) -> Value:
    return _first_that_holds(pairs[::2], pairs[1::2], pairs[-1] if len(pairs) % 2 else BLANK)


def _switch(value: Value, *pairs: Value) -> Value:
    tests = [compare("=", value, case) for case in pairs[:-1:2]]
    return _first_that_holds(tests, pairs[1::2], pairs[-1] if len(pairs) % 2 else BLANK)


def _all_or_any(deciding: float, *tests: Value) -> Value:
    """One false test decides AND, and one true test OR, whatever gaps the others have."""
    decided, unknown = np.zeros(1, bool), np.zeros(1, bool)
    for test in tests:
        holds = test.truths()
        decided, unknown = decided | (holds == deciding), unknown | np.isnan(holds)
    return truth(np.where(decided, deciding, 1 - deciding), unknown & ~decided)


def _count(*values: Value) -> Value:
    return number(reduce(np.add, (1.0 - np.isnan(value.numbers()) for value in values)))


def _sum(*values: Value) -> Value:
    """Gaps are passed over, but nothing but gaps is a gap."""
    total = reduce(np.add, (np.nan_to_num(value.numbers()) for value in values))
    return number(np.where(_count(*values).data > 0, total, np.nan))


def _extreme(pick: Callable[[Floats, Floats], Floats], *values: Value) -> Value:
    extreme = reduce(pick, (value.numbers() for value in values))
    return date(extreme) if any(value.kind == "date" for value in values) else number(extreme)


def _round(to_whole: Callable[[Floats], Floats], value: Value, digits: Value | None = None) -> Value:
    """By size, so that a half goes away from zero."""
    numbers, scale = value.numbers(), 10.0 ** (0 if digits is None else np.trunc(digits.numbers()))
    return number(np.sign(numbers) * to_whole(without_noise(np.abs(numbers) * scale)) / scale)


def _to_multiple(to_whole: Callable[[Floats], Floats], value: Value, step: Value) -> Value:
    return number(to_whole(without_noise(value.numbers() / step.numbers())) * step.numbers())


def _log(value: Value, base: Value | None = None) -> Value:
    return number(np.log10(value.numbers()) / (1 if base is None else np.log10(base.numbers())))


def _int(value: Value) -> Value:
    whole = np.floor(without_noise(value.numbers()))
    return date(whole) if value.kind == "date" else number(whole)


def _plain(work: Callable[..., Floats]) -> Callable[..., Value]:
    return lambda *values: number(work(*(value.numbers() for value in values)))


def _calendar(position: int) -> Callable[[Value], Value]:
    return lambda value: number(dates.calendar_parts(value)[position])


_MANY = math.inf
# TODAY's work is handed the step's stored date.
TODAY = Function("TODAY()", "СЕГОДНЯ DNES NOW ТДАТА NYNÍ", lambda today: today, 0, 0)
FUNCTIONS = (
    Function("IF([A] > 0, 1, 0)", "ЕСЛИ KDYŽ", _if, 2, 3),
    Function('IFS([A] < 1, "low", [A] < 5, "mid", TRUE, "high")', "ЕСЛИМН УСЛОВИЯ", _ifs, 2, _MANY),
    Function('SWITCH([A], "S", 1, "M", 2, 0)', "ПЕРЕКЛЮЧ", _switch, 3, _MANY),
    Function(
        'CHOOSE([A], "first", "second")',
        "ВЫБОР ZVOLIT",
        lambda place, *options: choose(options, np.floor(place.numbers()) - 1),
        2,
        _MANY,
    ),
    Function(
        "IFERROR([A] / [B], 0)",
        "ЕСЛИОШИБКА IFNA ЕСНД",
        lambda value, instead: choose([value, instead], value.gaps.astype(float)),
        2,
        2,
    ),
    Function("AND([A] > 0, [B] > 0)", "И A", partial(_all_or_any, 0), 1, _MANY),
    Function("OR([A] > 0, [B] > 0)", "ИЛИ NEBO", partial(_all_or_any, 1), 1, _MANY),
    Function("NOT([A] > 0)", "НЕ NE", lambda test: truth(1 - test.truths())),
    Function(
        "ISBLANK([A])",
        "ЕПУСТО JE.PRÁZDNÉ ISERROR ЕОШИБКА JE.CHYBHODN ISNA ЕНД JE.NEDEF",
        lambda value: truth(value.gaps),
    ),
    Function("ISNUMBER([A])", "ЕЧИСЛО JE.ČISLO JE.ČÍSLO", lambda v: truth(~v.gaps & (v.kind != "text"))),
    Function("TRUE()", "ИСТИНА PRAVDA", lambda: truth(np.ones(1)), 0, 0),
    Function("FALSE()", "ЛОЖЬ NEPRAVDA", lambda: truth(np.zeros(1)), 0, 0),
    Function("NA()", "НД NEDEF", lambda: BLANK, 0, 0),
    # Of one column, Excel would give the whole column's figure; a row's own value would pass for it unseen.
    Function("SUM([A], [B])", "СУММ SUMA", _sum, 2, _MANY),
    Function("AVERAGE([A], [B])", "СРЗНАЧ PRŮMĚR", lambda *v: operate("/", _sum(*v), _count(*v)), 2, _MANY),
    Function("MIN([A], [B])", "МИН", partial(_extreme, np.fmin), 2, _MANY),
    Function("MAX([A], [B])", "МАКС", partial(_extreme, np.fmax), 2, _MANY),
    Function("COUNT([A], [B])", "СЧЁТ СЧЕТ POČET", _count, 2, _MANY),
    Function("ROUND([A], 2)", "ОКРУГЛ ZAOKROUHLIT", partial(_round, lambda size: np.floor(size + 0.5)), 1, 2),
    Function("ROUNDUP([A], 2)", "ОКРУГЛВВЕРХ", partial(_round, np.ceil), 1, 2),
    Function("ROUNDDOWN([A], 2)", "ОКРУГЛВНИЗ TRUNC ОТБР USEKNOUT", partial(_round, np.floor), 1, 2),
    Function("FLOOR([A], 10)", "ОКРВНИЗ ZAOKR.DOLŮ", partial(_to_multiple, np.floor), 2, 2),
    Function("CEILING([A], 10)", "ОКРВВЕРХ ZAOKR.NAHORU", partial(_to_multiple, np.ceil), 2, 2),
    Function("INT([A])", "ЦЕЛОЕ CELÁ.ČÁST", _int),
    Function("MOD([A], 2)", "ОСТАТ", _plain(np.mod), 2, 2),
    Function("ABS([A])", "", _plain(np.abs)),
    Function("SIGN([A])", "ЗНАК", _plain(np.sign)),
    Function("SQRT([A])", "КОРЕНЬ ODMOCNINA", _plain(np.sqrt)),
    Function("POWER([A], 2)", "СТЕПЕНЬ", partial(operate, "^"), 2, 2),
    Function("EXP([A])", "", _plain(np.exp)),
    Function("LN([A])", "", _plain(np.log)),
    Function("LOG([A], 10)", "LOGZ", _log, 1, 2),
    Function("LOG10([A])", "", _log),
    TODAY,
    Function("DATE(2024, 1, 31)", "ДАТА DATUM", dates.make_date, 3, 3),
    Function("YEAR([A])", "ГОД ROK", _calendar(0)),
    Function("MONTH([A])", "МЕСЯЦ MĚSÍC", _calendar(1)),
    Function("DAY([A])", "ДЕНЬ DEN", _calendar(2)),
    Function("WEEKDAY([A], 2)", "ДЕНЬНЕД DENTÝDNE", dates.weekday, 1, 2),
    Function("HOUR([A])", "ЧАС HODINA", dates.hour),
    Function("MINUTE([A])", "МИНУТЫ MINUTA", dates.minute),
    Function("DAYS(TODAY(), [A])", "ДНИ", dates.days_between, 2, 2),
    Function('DATEDIF([A], TODAY(), "Y")', "РАЗНДАТ", dates.whole_units_between, 3, 3),
    Function("YEARFRAC([A], TODAY())", "ДОЛЯГОДА", dates.years_between, 2, 2),
    Function("LEFT([A], 2)", "ЛЕВСИМВ ZLEVA", texts.left, 1, 2),
    Function("RIGHT([A], 2)", "ПРАВСИМВ ZPRAVA", texts.right, 1, 2),
    Function("MID([A], 3, 2)", "ПСТР ČÁST", texts.middle, 3, 3),
    Function("LEN([A])", "ДЛСТР DÉLKA", texts.length),
    Function("LOWER([A])", "СТРОЧН MALÁ", lambda value: text(pc.utf8_lower(value.texts()))),
    Function("UPPER([A])", "ПРОПИСН VELKÁ", lambda value: text(pc.utf8_upper(value.texts()))),
    Function("TRIM([A])", "СЖПРОБЕЛЫ PROČISTIT", texts.trim),
    Function('SEARCH("text", [A])', "ПОИСК HLEDAT", texts.search, 2, 2),
    Function('FIND("text", [A])', "НАЙТИ NAJÍT", texts.find, 2, 2),
    Function('SUBSTITUTE([A], "old", "new")', "ПОДСТАВИТЬ DOSADIT", texts.substitute, 3, 3),
    Function("CONCAT([A], [B])", "CONCATENATE СЦЕП СЦЕПИТЬ", concatenate, 1, _MANY),
    Function(
        "VALUE([A])", "ЗНАЧЕН HODNOTA", lambda v: number(v.spelt_numbers() if v.kind == "text" else v.data)
    ),
)
FUNCTION_BY_NAME = {
    name: function for function in FUNCTIONS for name in (function.name, *function.other_names.split())
}
