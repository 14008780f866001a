"""Recognising that a column's values have an order: a rating scale, numbered labels, or ranges."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from engine.tables.parse.scale_words import ABOVE, BELOW, MINUTES, NO_ANSWER, SCALES

_LEAST_POINTS = 3
_CHOICE = re.compile(r"\{([^{}]*)\}")
_NUMBERED = re.compile(r"\(?([-+]?\d{1,2})(?:\s*[-–—=:.)(]\s*|\s+)([^\W\d_].*)|\(?([-+]?\d{1,2})[.)]?")
_NUMBERED_AT_END = re.compile(r"([^\W\d_]\D*)\(([-+]?\d{1,2})\)")
_AMOUNT = re.compile(r"(\d+(?:[ ,.]\d{3}(?!\d))*)([.,]\d+)?\s*(k\b|m\b|тыс|млн|tis|mil)?")
_TIME = re.compile(rf"\b(?:{'|'.join(f'({unit})' for unit in MINUTES)})\b")
# "Less than a year" is "less than 1 year".
_ONE_UNSAID = re.compile(
    rf"\b(than|under|over|менее|меньше|до|более|больше|než|do) (?:an? )?(?={_TIME.pattern})"
)
_FACTORS = {"": 1, "k": 1e3, "тыс": 1e3, "tis": 1e3, "m": 1e6, "млн": 1e6, "mil": 1e6}
_BETWEEN = re.compile(r"[-–—]|\b(to|and|до|az|do)\b")


def is_no_answer(value: str) -> bool:
    """Whether the value is "Don't know" or the like, also with a code before it or several such together."""
    label = _numbered(value)[1] or value
    words = _no_answers()
    return _plain(label) in words or all(_plain(part) in words for part in re.split("[/,;]", label))


def recognise_order(values: Sequence[str]) -> tuple[str, ...]:
    """The values from low to high, without those that are no answer; empty if they show no order."""
    answers = [value for value in values if not is_no_answer(value)]
    if len(answers) < _LEAST_POINTS:
        return ()
    if len(answers) < len(values) and all(re.fullmatch("[0-9]{1,2}", answer) for answer in answers):
        return tuple(sorted(answers, key=int))
    for places in (_places_of_ranges(answers), _places_of_labels(answers), _places_on_a_scale(answers)):
        if places is not None:
            return tuple(answer for _, answer in sorted(zip(places, answers, strict=True)))
    return ()


def _plain(text: str) -> str:
    """Without case, accents or punctuation."""
    letters = (
        sign for sign in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(sign)
    )
    return " ".join(re.findall(r"[^\W_]+", "".join(letters)))


def _wordings(point: str) -> Iterator[str]:
    waiting = point.split("|")
    while waiting:
        wording = waiting.pop()
        if choice := _CHOICE.search(wording):
            before, after = wording[: choice.start()], wording[choice.end() :]
            waiting += [before + option + after for option in choice[1].split(",")]
        elif plain := _plain(wording):
            yield plain


@cache
def _no_answers() -> frozenset[str]:
    return frozenset(_wordings(NO_ANSWER.replace("\n", "|")))


@cache
def _scales() -> list[dict[str, int]]:
    return [
        {wording: place for place, point in enumerate(points) for wording in _wordings(point)}
        for points in (re.split(r"\n(?! *\|)", scale) for scale in SCALES)
    ]


def _places_on_a_scale(answers: Sequence[str]) -> Sequence[float] | None:
    wordings = [_plain(answer) for answer in answers]
    for scale in _scales():
        if all(wording in scale for wording in wordings):
            places = [scale[wording] for wording in wordings]
            if len(set(places)) >= _LEAST_POINTS:
                return places
    return None


def _numbered(value: str) -> tuple[int | None, str]:
    """The number and the words of a label such as "1 - Poor", "Poor (1)" or a bare "2"."""
    if found := _NUMBERED.fullmatch(value.strip()):
        return int(found[1] or found[3]), found[2] or ""
    if found := _NUMBERED_AT_END.fullmatch(value.strip()):
        return int(found[2]), found[1]
    return None, ""


def _places_of_labels(answers: Sequence[str]) -> Sequence[float] | None:
    """Numbers alone may be codes, as in "1 - North", so the words must bear the order out."""
    labels = [_numbered(answer) for answer in answers]
    numbers = [number for number, _ in labels if number is not None]
    if len(set(numbers)) < len(answers):
        return None
    words = [_plain(words) for _, words in labels if words]
    only_ends_worded = 0 < len(words) <= 3 and len(words) < len(answers)
    one_unit = bool(words) and len({word[:4] for word in words}) == 1  # "1 star", "2 stars"
    on_a_scale = any(sum(word in scale for word in words) >= max(2, len(words) / 2) for scale in _scales())
    return numbers if only_ends_worded or one_unit or on_a_scale else None


def _places_of_ranges(answers: Sequence[str]) -> Sequence[float] | None:
    """Ranges must not overlap, which tells them from codes such as 10-234."""
    texts = [unicodedata.normalize("NFKC", answer).casefold().replace("až", "az") for answer in answers]
    texts = [_ONE_UNSAID.sub(r"\1 1 ", text) for text in texts]
    timed = all(_TIME.search(text) for text in texts if _AMOUNT.search(text))
    ranges = [found for text in texts if (found := _range(text, timed)) is not None]
    if len(ranges) < len(answers) or all(low == high for low, high in ranges):
        return None
    rising = sorted(ranges)
    if any(before[1] > after[0] or before == after for before, after in pairwise(rising)):
        return None
    return [rising.index(found) for found in ranges]


@cache
def _open_end(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(_wordings(words))})\b")


def _time_factor(after: str) -> float:
    """What the text after a number makes of it: " years" multiplies it, and " times a week" divides it."""
    unit = _TIME.search(after)
    if unit is None or unit.lastindex is None:
        return 1
    minutes = list(MINUTES.values())[unit.lastindex - 1]
    is_rate = re.search(r"\b(times?|a|per|в|za|krát)\b|x|/|ně$", after[: unit.end()])
    return 1 / minutes if is_rate else minutes


def _range(text: str, timed: bool) -> tuple[float, float] | None:
    """If the answers are `timed`, each one's own unit of time counts."""
    if re.match(r"[a-z]\d", text):  # a code such as A1-5
        return None
    found = list(_AMOUNT.finditer(text))
    amounts = [float(re.sub(r"\D", "", part[1]) + (part[2] or "").replace(",", ".")) for part in found]
    if timed:
        amounts = [
            amount * _time_factor(text[part.end() :]) for amount, part in zip(amounts, found, strict=True)
        ]
    factors = [_FACTORS[part[3] or ""] for part in found]
    if len(found) == 2 and _BETWEEN.search(text[found[0].end() : found[1].start()]):
        # In "10-20k" the k serves both ends.
        low = amounts[0] * (factors[0] if found[0][3] or amounts[0] > amounts[1] else factors[1])
        high = amounts[1] * factors[1]
        return (low, high) if low < high else None
    if len(found) != 1:
        return (0, 0) if _plain(text) in ("none", "нет", "zadne", "zadny") else None
    amount, words = amounts[0] * factors[0], _plain(text)
    if re.search("[<≤]", text) or _open_end(BELOW).search(words):
        return -math.inf, amount
    if re.search(r"[>≥]|\+", text) or _open_end(ABOVE).search(words):
        return amount, math.inf
    return amount, amount
