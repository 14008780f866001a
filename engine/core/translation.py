"""Marks and translates the texts that users see, with gettext.

A text is a whole sentence or a whole label, with named places in braces:

    tr("{file} has no column “{name}”.", file=path.name, name=name)
    tr_n("{n} row was left out.", "{n} rows were left out.", count)

`tr` and `tr_n` translate at once. A text that is made before it is shown (a constant, or a note that a
project stores) is a `Text`, from `later` or `later_n`, and `str()` translates it. Where one English text
has two meanings, `tr_in` and `later_in` name the meaning first: `tr_in("colours", "Scale")`.
"""

import gettext
import io
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from engine.core.paths import RESOURCES

if TYPE_CHECKING:
    from babel import Locale

# Each language by its own name, which is never translated.
LANGUAGES = {"en": "English", "ru": "Русский", "cs": "Čeština"}
_language = "en"


def use_language(language: str) -> None:
    """From now on, word texts and write numbers in this language, such as "en"."""
    global _language
    _language = language


def current_language() -> str:
    """The language in use, as a key of LANGUAGES."""
    return _language


def current_locale() -> "Locale":
    """The Babel locale of the language in use."""
    return _locale(_language)


@cache
def _locale(language: str) -> "Locale":
    from babel import Locale  # not at the top: a child process needs it only to refuse a file

    # The English texts are British, which puts no comma before "and".
    return Locale.parse("en_GB" if language == "en" else language)


def catalogue_path(language: str) -> Path:
    """The gettext file that holds the language's translations."""
    return RESOURCES / "translations" / f"{language}.po"


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    """Compiled in memory, so that a corrected file needs no further step and nothing can be out of date."""
    if language == "en":
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with catalogue_path(language).open(encoding="utf-8-sig") as lines:
        write_mo(compiled, read_po(lines))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def tr(message: str, /, **values: object) -> str:
    """The message in the user's language, with its places filled. Format numbers first."""
    translated = _catalogue(_language).gettext(message)
    return translated.format(**values) if values else translated


def tr_in(context: str, message: str, /, **values: object) -> str:
    """As `tr`, for the meaning that the message has in this context. Only translators see the context."""
    translated = _catalogue(_language).pgettext(context, message)
    return translated.format(**values) if values else translated


def tr_n(singular: str, plural: str, count: int, /, **values: object) -> str:
    """As `tr`, in the form that suits the count, which fills the place {n}."""
    from babel.numbers import format_decimal

    # Russian words 21 like 1, which is wrong for a list of 21 names that does not say the number.
    worded_as = int(count) if "{n}" in plural or count < 2 else 2
    translated = _catalogue(_language).ngettext(singular, plural, worded_as)
    return translated.format(n=format_decimal(int(count), locale=current_locale()), **values)


class Text(msgspec.Struct, frozen=True, omit_defaults=True):
    """A message and its values, to be translated when it is shown."""

    message: str
    values: Mapping[str, str] = {}
    plural: str | None = None
    count: int = 0
    context: str | None = None

    def __str__(self) -> str:
        return self.filled()

    def filled(self, **values: object) -> str:
        """The translated message, with the places that were still open filled."""
        if self.plural is not None:
            return tr_n(self.message, self.plural, self.count, **self.values, **values)
        if self.context is not None:
            return tr_in(self.context, self.message, **self.values, **values)
        return tr(self.message, **self.values, **values)

    def __hash__(self) -> int:
        return hash(self.message)


def later(message: str, /, **values: object) -> Text:
    """As `tr`, but translated later."""
    return Text(message, {name: str(value) for name, value in values.items()})


def later_in(context: str, message: str, /) -> Text:
    """As `tr_in`, but translated later."""
    return Text(message, context=context)


def later_n(singular: str, plural: str, count: int, /, **values: object) -> Text:
    """As `tr_n`, but translated later."""
    return Text(singular, {name: str(value) for name, value in values.items()}, plural, int(count))
