"""What is remembered between runs: recent files, the last folder, the theme and the language."""

import os
from pathlib import Path

from PySide6.QtCore import QLocale, QSettings, QStandardPaths

from engine.tables.dialect import Dialect, dialect_of

_MOST_RECENT = 8


def data_folder() -> Path:
    """The program's own folder. It is private to the user, since a recovery file holds their table."""
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    folder = Path(os.environ.get("SOMWIZARD_HOME") or Path(shared, "somwizard"))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _settings() -> QSettings:
    return QSettings(str(data_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def recall(key: str) -> str:
    """The remembered text, or an empty one."""
    return str(_settings().value(key, "", str))


def remember(key: str, value: str) -> None:
    """Keep the text for later runs."""
    _settings().setValue(key, value)


def recent_files() -> list[Path]:
    """The files last opened or saved, the newest first."""
    return [Path(line) for line in recall("recent").splitlines()]


def add_recent(path: Path) -> None:
    """Put the file first among the recent ones, and start the next chooser in its folder."""
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    remember("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))
    remember("folder", str(path.resolve().parent))


def last_folder() -> Path:
    """Where a file chooser starts."""
    return Path(recall("folder") or Path.home())


def user_dialect() -> Dialect:
    """How this computer's spreadsheets write numbers and dates, by its regional settings."""
    return dialect_of(QLocale.system().name(), QLocale.system().decimalPoint())
