"""`licences.py STAGE` gathers the third parties' licences in STAGE/licences, and fails if one has none."""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple

_DEBIAN = Path("/usr/share")
# Qt's wheels carry only its commercial terms. We take it under the LGPL, which adds to the GPL.
_QT = ("pyside6", "shiboken6")
_LGPL = [_DEBIAN / "common-licenses" / name for name in ("LGPL-3", "GPL-3")]
# conda's packages that leave no file behind, and SQLite, which is in the public domain.
_NOT_OWED = {
    "ca-certificates",
    "libsqlite",
    "packaging",
    "pip",
    "setuptools",
    "tk",
    "tzdata",
    "ucrt",
    "vc",
    "wheel",
}


class Part(NamedTuple):
    """Somebody else's work that is shipped."""

    name: str
    version: str
    files: list[Path]


def conda_parts(python: Path) -> Iterator[Part]:
    for record in (python / "conda-meta").glob("*.json"):
        about = json.loads(record.read_text(encoding="utf-8"))
        if about["name"] not in _NOT_OWED:
            folder = Path(about["extracted_package_dir"], "info", "licenses")
            yield Part(
                about["name"], about["version"], [path for path in folder.rglob("*") if path.is_file()]
            )


def wheel_parts(python: Path) -> Iterator[Part]:
    for wheel in distributions(path=[str(python / "Lib" / "site-packages")]):
        files = [
            Path(str(file.locate()))
            for file in wheel.files or []
            if re.search(r"(?i)licen[cs]e|copying|notice", str(file)) and file.suffix not in (".py", ".pyi")
        ]
        if wheel.name != "somwizard":
            yield Part(wheel.name, wheel.version, _LGPL if wheel.name.lower().startswith(_QT) else files)


def main(stage: Path) -> None:
    parts = [
        *conda_parts(stage / "python"),
        *wheel_parts(stage / "python"),
        Part("NSIS", "", [_DEBIAN / "doc" / "nsis" / "copyright"]),
        Part("MinGW-w64", "", [_DEBIAN / "doc" / "mingw-w64-common" / "copyright"]),
    ]
    (folder := stage / "licences").mkdir()
    shutil.copy(Path(__file__).parent / "shipped" / "README.txt", folder)
    for part in parts:
        if not part.files:
            sys.exit(f"{part.name} came without a licence file.")
        # Microsoft's terms come in three forms, of which one is plain text.
        plain = [file for file in part.files if file.suffix.lower() not in (".docx", ".rtf")]
        texts = [f"===== {file.parent.name}/{file.name}\n\n".encode() + file.read_bytes() for file in plain]
        title = f"{part.name} {part.version}".strip()
        (folder / f"{title}.txt").write_bytes(b"\n\n".join(texts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
