"""Numbers as people write them: 1 234,5   $1,234.50   (12)   −3   45%   39 mm."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Floats
from engine.tables.categories import INVISIBLE
from engine.tables.entries import Array, Entries, matches, pieces, raw_bytes, to_numpy
from engine.tables.number_formats import CURRENCY
from engine.tables.parse.gaps import without_gap_words
from engine.tables.reading import Mark

OTHER_MARK: dict[Mark, Mark] = {".": ",", ",": "."}
_USUAL_SIGNS = ("%", "$", "€", "£", "₽", "Kč", "руб.")
_EXPONENT = r"(?:[eE][-+]?\d+)?"


def _digits(mark: Mark) -> str:
    point, group = re.escape(mark), re.escape(OTHER_MARK[mark])
    indian = r"|(?:,\d\d)+,\d{3}" if mark == "." else ""
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[ '’]\d{{3}})+|(?:{group}\d{{3}})+{indian})"
    return rf"(?:(?:{grouped}|\d+)(?:{point}\d*)?|{point}\d+){_EXPONENT}"


def _pattern(digits: str) -> str:
    before, after = rf"(?:{CURRENCY} ?)?", rf"(?: ?(?:%|{CURRENCY}))?"
    signed = rf"(?:[-+] ?{before}|{before}[-+]?){digits}{after}"
    return rf"^(?:{signed}|{before}{digits}-{after}|{before}\({before}{digits}{after}\){after})$"


_EITHER = f"(?:{_digits('.')}|{_digits(',')})"
_ANY_NUMBER = re.compile(_pattern(_EITHER))
_WITH_UNIT = re.compile(rf"^[-+]?{_EITHER} ?((?:[^\W\d_]|[°‰])(?:[^\W\d_]|[ ./°^]){{0,11}})$")
# Applied in this order, in Arrow and in Python alike.
_SPELLINGS = (
    (f"[{INVISIBLE}]", ""),
    (r"^[\s']+|\*+$|[¹²³⁴-⁹]⁾$", ""),  # a spreadsheet's text mark; footnote marks
    (r"[¹²³⁰⁴-⁹]", "^"),  # a power must not join the digits
    ("[−–‒—\u2010\u2011]", "-"),
    (r"[.,]-( ?Kč)?$", ""),  # the Czech 120,-
    ("[ \u00a0\u2007\u2009\u202f]+", " "),
    (r"(\d) (\d\)|[bdepu]{1,2})$", r"\1"),  # a footnote's number; Eurostat's flags, like p for provisional
    (rf"^({CURRENCY} ?-|- ?{CURRENCY}) ?$", "0"),  # zero in the accounting format
)


# What lets Arrow's own cast read a column, cheapest first.
_CLEANERS: tuple[Callable[[Array], Array], ...] = (
    lambda text: text,
    without_gap_words,
    lambda text: without_gap_words(pc.ascii_trim_whitespace(text)),
)


@lru_cache(maxsize=1024)  # several tests ask about the same few entries
def _standard(text: str) -> str:
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def looks_like_number(text: str) -> bool:
    """Whether the entry is a number under either decimal mark."""
    return bool(_ANY_NUMBER.match(text) or _ANY_NUMBER.match(_standard(text)))


def plain_number(text: str) -> float | None:
    """The value of a number without a sign or thousands, such as a year in a header."""
    found = re.fullmatch(r"\d+([.,]\d+)?", _standard(text))
    return float(found[0].replace(",", ".")) if found else None


def unit_of(text: str) -> str | None:
    """The "mm" of "39 mm"."""
    found = _WITH_UNIT.match(_standard(text))
    return found[1] if found else None


def shared_unit(texts: list[str]) -> str | None:
    """The unit typed beside nearly every number. One beside a few, like the k of 5k, may be a multiplier."""
    [(unit, count)] = Counter(map(unit_of, texts)).most_common(1) or [(None, 0)]
    if not unit or count < 0.8 * len(texts) or re.fullmatch(f"{CURRENCY}|th", unit):
        return None
    names_a_class = len(set(texts)) <= 12 and all(re.fullmatch(r"\d\d?\.?[A-ZА-Я]", text) for text in texts)
    return None if names_a_class else unit  # 4G, 5A


def proven_mark(text: Entries, tick: Callable[[], None]) -> Mark | None:
    """The decimal mark, if the values settle it: 1,5 and 1.234,5 do, but 1,234 does not."""
    votes: Counter[Mark] = Counter()
    for _, piece in chain(pieces(text.slice(0, 500)), pieces(text.slice(500))):
        tick()
        raw = raw_bytes(piece)
        if b"." in raw or b"," in raw:
            votes.update({mark: _count_proofs(piece, mark) for mark in OTHER_MARK})
        if votes.total() >= 100:
            break
    return votes.most_common(1)[0][0] if votes.total() else None


def _count_proofs(text: Array, mark: Mark) -> int:
    if len(text) > 50:
        return int(matches(text, _proof(mark)).sum())
    # Arrow compiles the pattern at every call, which takes longer than searching a few entries.
    search = re.compile(_proof(mark), re.ASCII).search
    return sum(1 for entry in text.to_pylist() if entry and search(entry))


@cache
def _proof(mark: Mark) -> str:
    point, group = re.escape(mark), re.escape(OTHER_MARK[mark])
    not_three_digits = rf"^[^.,]*\d{point}(\d\d?|\d{{4,}}|\d+[eE][-+]?\d+)[^\d.,]*$"
    not_a_first_group = rf"^[^\d.,]*(0?|\d{{4,}}){point}\d+[^\d.,]*$"
    after_a_group = rf"\d[^\d{point}]\d{{3}}{point}\d|{group}\d{{3}}{group}\d{{3}}"
    return f"{not_three_digits}|{not_a_first_group}|{after_a_group}"


def parse_numbers(text: Array, mark: Mark, unit: str | None = None) -> Floats:
    """Each entry's number, or NaN. A percentage comes back as written: 45% is 45."""
    if mark == "." or b"." not in raw_bytes(text):
        plain = text if mark == "." else pc.replace_substring(text, ",", ".")
        for clean in _CLEANERS:
            with suppress(pa.ArrowInvalid):
                if len(plain) > 500:  # a failing cast is slow: try a few entries first
                    _cast(clean(plain.slice(0, 100)))
                return _cast(clean(plain))
    numbers = np.full(len(text), np.nan)
    text = pc.utf8_trim_whitespace(text)
    usual = matches(text, _usual(mark))
    numbers[usual] = _parse_usual(text.filter(usual), mark)
    rest = np.flatnonzero(~usual)
    rest = rest[matches(text.take(rest), rf"\p{{Nd}}|{CURRENCY}")]
    if len(rest):
        distinct = text.take(rest).dictionary_encode()
        numbers[rest] = _parse_dressed(distinct.dictionary, mark, unit)[to_numpy(distinct.indices)]
    return numbers


def _usual(mark: Mark) -> str:
    """The commonest spellings, which become plain once some signs are dropped: -$1,234.5 and 1 234,5 Kč."""
    whole = rf"(?:[1-9]\d{{0,2}}(?:(?:[ \xa0']\d{{3}})+|(?:{re.escape(OTHER_MARK[mark])}\d{{3}})+)|\d+)"
    sign = "|".join(map(re.escape, _USUAL_SIGNS))
    return rf"^[-+]?[$€£]?{whole}(?:{re.escape(mark)}\d+)?{_EXPONENT}(?:[ \xa0]?(?:{sign}))?$"


def _parse_usual(text: Array, mark: Mark) -> Floats:
    raw = raw_bytes(text)
    for sign in (*_USUAL_SIGNS, *" \xa0'", OTHER_MARK[mark]):
        if sign.encode() in raw:
            text = pc.replace_substring(text, sign, "")
    return _cast(text if mark == "." else pc.replace_substring(text, ",", "."))


def _cast(text: Array) -> Floats:
    return np.asarray(to_numpy(text.cast(pa.float64())))


def _parse_dressed(text: Array, mark: Mark, unit: str | None) -> Floats:
    for pattern, replacement in _SPELLINGS:
        if matches(text, pattern).any():  # searching is several times as fast as replacing
            text = pc.replace_substring_regex(text, pattern, replacement)
    if unit:
        text = pc.replace_substring_regex(text, rf"\Q{unit}\E$", "")
    text = pc.utf8_trim_whitespace(pc.utf8_normalize(text, "NFKC"))
    numbers = np.full(len(text), np.nan)
    # A 1.5 typed among decimal commas can mean only one thing, so the other mark gets a turn too.
    for point in (mark, OTHER_MARK[mark]):
        fits = np.isnan(numbers) & matches(text, _pattern(_digits(point)))
        if fits.any():
            chosen = text.filter(fits)
            negative = matches(chosen, r"\(|(^|[^eE])-")
            dress = rf"^(?:{CURRENCY}|[-+( ])+|\D+$|[ '’{OTHER_MARK[point]}]"
            bare = pc.replace_substring_regex(chosen, dress, "")
            sizes = _cast(pc.replace_substring(bare, ",", "."))
            numbers[fits] = np.where(negative, -sizes, sizes)
    return numbers
