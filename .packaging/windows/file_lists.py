"""`file_lists.py STAGE FOLDER` writes the NSIS lines that install each file, and those that remove each.

Removing by name leaves alone whatever else a user has put in the program's folder.
"""

import sys
from pathlib import Path, PureWindowsPath

# Windows allows 259 characters, and the folder in a profile with a long name takes about 80.
_LONGEST_PATH = 175


def main(stage: Path, output: Path) -> None:
    def installed(path: Path) -> str:
        inside = PureWindowsPath(path.relative_to(stage))
        if len(str(inside)) > _LONGEST_PATH or "$" in str(inside):
            sys.exit(f"This path cannot be installed: {inside}")
        return f'"{"$INSTDIR" / inside}"'

    files = sorted(
        (path for path in stage.rglob("*") if path.is_file()), key=lambda path: (path.parent, path)
    )
    if len({str(path).lower() for path in files}) < len(files):
        sys.exit("Two files differ only in case.")
    install, folder = [], None
    for file in files:
        if file.parent != folder:
            folder = file.parent
            install.append(f"SetOutPath {installed(folder)}")
        install.append(f'File "{file}"')

    remove = [f"Delete {installed(file)}" for file in files if file.parent.name != "__pycache__"]
    for path in sorted(stage.rglob("*"), reverse=True):
        if path.is_dir():
            # numba adds its compiled code to these folders later.
            remove.append(f"RMDir {'/r ' if path.name == '__pycache__' else ''}{installed(path)}")
    (output / "install.nsh").write_text("\n".join(install) + "\n", encoding="utf-8")
    (output / "remove.nsh").write_text("\n".join(remove) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
