"""The system's fonts for the scripts that matplotlib's own font lacks, such as Chinese and Hindi."""

import logging
import unicodedata
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.font_manager import FontEntry, FontProperties, fontManager
from matplotlib.ft2font import FT2Font

_OWN_FAMILY = "DejaVu Sans"
# Words in the names of plain, upright fonts on Linux, Windows and macOS.
_PLAIN_WORDS = frozenset({"Sans", "UI", "Gothic", "YaHei", "PingFang", "Kohinoor"})
# These have a sign for everything, or only coloured pictures, which matplotlib cannot draw.
_USELESS_WORDS = frozenset({"Resort", "LastResort", "Color"})

# It would report each font that has no bold.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)

_in_use: dict[str, FT2Font] = {}
_scripts_without_font: set[str] = set()


def families_for(text: str) -> list[str]:
    """The font families that between them have the text's letters, as far as the system has any."""
    if text.isascii():
        return [_OWN_FAMILY]
    found = (_family_for(letter) for letter in text if letter.isprintable())
    return list(dict.fromkeys([_OWN_FAMILY, *found]))


@cache
def _family_for(letter: str) -> str:
    if not _in_use:
        _in_use[_OWN_FAMILY] = FT2Font(fontManager.findfont(FontProperties(family=[_OWN_FAMILY])))
    for family, font in _in_use.items():
        if font.get_char_index(ord(letter)):
            return family
    script = unicodedata.name(letter, "").partition(" ")[0]
    if script not in _scripts_without_font:
        for entry in _installed():
            with suppress(OSError, RuntimeError):  # a damaged font, or one that has been removed
                if (font := FT2Font(entry.fname, face_index=entry.index)).get_char_index(ord(letter)):
                    _in_use[entry.name] = font
                    return entry.name
        _scripts_without_font.add(script)
    return _OWN_FAMILY


@cache
def _installed() -> list[FontEntry]:
    """A face of each family, the plain families first."""
    # matplotlib's stored list lacks the fonts that were installed after it was made.
    known = {entry.fname for entry in fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - known):
        with suppress(OSError, RuntimeError, NotImplementedError):
            fontManager.addfont(path)
    upright = (entry for entry in fontManager.ttflist if entry.style == "normal")
    faces = {entry.name: entry for entry in upright if not _USELESS_WORDS & set(entry.name.split())}
    return sorted(faces.values(), key=lambda face: (not _PLAIN_WORDS & set(face.name.split()), face.name))
