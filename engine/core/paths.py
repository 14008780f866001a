"""Comparing paths, and finding the files that ship with the program."""

import os
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]
RESOURCES = _ROOT / "resources"
MANUAL = _ROOT / "docs"


def shown_name(path: Path) -> str:
    """The file's name as text that can be stored and printed: a byte that is not UTF-8 becomes �."""
    return os.fsencode(path.name).decode(errors="replace")


def same_file(first: Path, second: Path) -> bool:
    """Also through links, and on disks that ignore case."""
    return (
        first.samefile(second) if first.exists() and second.exists() else first.resolve() == second.resolve()
    )
