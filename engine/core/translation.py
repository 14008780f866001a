"""Marks and translates the texts that users see, with gettext.

A text is a whole sentence or a whole label, with named places in braces:

    tr("{file} has no column “{name}”.", file=path.name, name=name)
    tr_n("{n} row was left out.", "{n} rows were left out.", count)

`tr` and `tr_n` translate at once. A text that is made before it is shown (a constant, or a note that a
project stores) is a `Text`, from `later` or `later_n`, and `str()` translates it.
"""

import gettext
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

import msgspec

from engine.core.paths import RESOURCES

if TYPE_CHECKING:
    from babel import Locale

_DOMAIN = "somwizard"
_language = "en"


def use_language(language: str) -> None:
    """From now on, word texts and write numbers in this language, such as "en"."""
    global _language
    _language = language


def current_locale() -> "Locale":
    """The Babel locale of the language in use."""
    return _locale(_language)


@cache
def _locale(language: str) -> "Locale":
    from babel import Locale  # not at the top: a child process needs it only to refuse a file

    # The English texts are British, which puts no comma before "and".
    return Locale.parse("en_GB" if language == "en" else language)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation(_DOMAIN, RESOURCES / "translations", [language], fallback=True)


def tr(message: str, /, **values: object) -> str:
    """The message in the user's language, with its places filled. Format numbers first."""
    translated = _catalogue(_language).gettext(message)
    return translated.format(**values) if values else translated


def tr_n(singular: str, plural: str, count: int, /, **values: object) -> str:
    """As `tr`, in the form that suits the count, which fills the place {n}."""
    from babel.numbers import format_decimal

    translated = _catalogue(_language).ngettext(singular, plural, int(count))
    return translated.format(n=format_decimal(int(count), locale=current_locale()), **values)


class Text(msgspec.Struct, frozen=True, omit_defaults=True):
    """A message and its values, to be translated when it is shown."""

    message: str
    values: Mapping[str, str] = {}
    plural: str | None = None
    count: int = 0

    def __str__(self) -> str:
        if self.plural is None:
            return tr(self.message, **self.values)
        return tr_n(self.message, self.plural, self.count, **self.values)

    def filled(self, **values: object) -> str:
        """The translated message, with the places that were still open filled."""
        return tr(self.message, **self.values, **values)

    def __hash__(self) -> int:
        return hash(self.message)


def later(message: str, /, **values: object) -> Text:
    """As `tr`, but translated later."""
    return Text(message, {name: str(value) for name, value in values.items()})


def later_n(singular: str, plural: str, count: int, /, **values: object) -> Text:
    """As `tr_n`, but translated later."""
    return Text(singular, {name: str(value) for name, value in values.items()}, plural, int(count))
