"""The colours of pictures and of the window, in light and dark."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Ink:
    """The colours of one theme."""

    paper: str
    text: str
    faint: str
    blank: str
    accent: str


LIGHT = Ink("#ffffff", "#1c2330", "#667085", "#e6e9ee", "#2563c9")
DARK = Ink("#23272f", "#e6e9ef", "#9aa3b2", "#353b46", "#6ea3ff")

# The same in both themes, since they lie on the maps' colours.
DARK_LINE, MARKED, FOUND = "#10141c", "#ff2d55", "#ffd60a"
# How much of a cell that is not selected is covered.
VEIL = 0.72
