"""`prune.py FOLDER` deletes from a Windows Python what SOM Wizard never loads.

The rules name kinds of files and optional parts, so a new dependency arrives whole. A library goes only when
nothing that is left links to it, and the run fails if one that is linked to is missing.
"""

import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

import pefile

_FOR_DEVELOPERS = [
    *(f"**/*.{suffix}" for suffix in "a c cc cpp h hpp lib pdb pxd pxi pyi pyx tp whl".split()),  # noqa: SIM905
    "**/__pycache__",
    "Lib/site-packages/**/tests",
    "Lib/site-packages/**/*.exe",
    "Lib/site-packages/*.dist-info/sboms",
    "Lib/site-packages/*.dist-info/licenses",  # gathered in one folder before this runs
    "Lib/site-packages/*.dist-info/direct_url.json",  # names the build's folder
    "Lib/site-packages/bin",
    "Lib/site-packages/share",
]
_OF_PYTHON = [
    *("Library", "Scripts", "Tools", "bin", "conda-meta", "etc", "include", "libs", "share"),
    *(f"Lib/{name}" for name in ("ensurepip", "idlelib", "lib2to3", "test", "tkinter", "turtledemo", "venv")),
    *(f"DLLs/{name}.pyd" for name in ("_test*", "*_test", "_tkinter", "xxlimited*")),
    # Windows 10 has its own C runtime, and would not load this one.
    "api-ms-win-*.dll",
    "ucrtbase.dll",
]
# Parts that their packages load only on request, or do without.
_OPTIONAL = [
    *(f"pyarrow/_{name}.*.pyd" for name in ("azurefs", "flight", "gcsfs", "hdfs", "s3fs", "substrait")),
    "numba/np/ufunc/tbbpool.*.pyd",
    "PIL/_avif.*.pyd",
    "matplotlib/mpl-data/sample_data",
]
_QT_PLUGINS = [
    "iconengines/*",
    "styles/*",
    *(f"imageformats/q{name}.dll" for name in ("gif", "ico", "jpeg", "svg")),
    *(f"platforms/q{name}.dll" for name in ("offscreen", "windows")),
]
# The libraries that come with Windows 10, beside the api-ms-win ones.
_OF_WINDOWS = """
    advapi32 authz bcrypt bcryptprimitives cabinet comctl32 comdlg32 crypt32 d3d11 d3d12 d3d9 dbghelp dwmapi
    dwrite dxgi gdi32 icuuc imm32 iphlpapi kernel32 mpr mscms msi netapi32 ntdll ole32 oleaut32 propsys
    psapi rpcrt4 secur32 setupapi shell32 shlwapi uiautomationcore user32 userenv uxtheme version winmm
    ws2_32 wtsapi32
"""


def delete(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def matching(folder: Path, patterns: Iterable[str]) -> set[Path]:
    return {path for pattern in patterns for path in folder.glob(pattern)}


def prune_qt(packages: Path) -> None:
    """Keep the Qt modules that the program names, and QtTest, by which the trials work the window."""
    source = "".join(path.read_text(encoding="utf-8") for path in (packages / "somwizard").rglob("*.py"))
    modules = {"QtTest", *re.findall(r"\bQt[A-Z]\w+", source)}
    qt = packages / "PySide6"
    wanted = ["*.py", "*.dll", "support/**/*", "translations/qt_??.qm", "translations/qtbase_*"]
    wanted += [f"{module}.pyd" for module in modules] + [f"plugins/{plugin}" for plugin in _QT_PLUGINS]
    delete({path for path in qt.rglob("*") if path.is_file()} - matching(qt, wanted))


def linked_names(binary: Path) -> set[str]:
    """The libraries that a program, module or library names in its import tables."""
    tables = ("IMPORT", "DELAY_IMPORT")
    with pefile.PE(binary, fast_load=True) as image:
        image.parse_data_directories(
            [pefile.DIRECTORY_ENTRY[f"IMAGE_DIRECTORY_ENTRY_{table}"] for table in tables],
            import_dllnames_only=True,
        )
        entries = [entry for table in tables for entry in getattr(image, f"DIRECTORY_ENTRY_{table}", [])]
        return {entry.dll.decode().lower() for entry in entries}


def prune_libraries(python: Path) -> None:
    """Of Python's, Qt's and Arrow's libraries, keep those linked to. Others may be loaded by name."""
    folders = (".", "DLLs", *(f"Lib/site-packages/{name}" for name in ("PySide6", "shiboken6", "pyarrow")))
    doubtful = matching(python, [f"{folder}/*.dll" for folder in folders])
    binaries = matching(python, ["**/*.dll", "**/*.pyd", "*.exe"])
    of_windows = {f"{name}.dll" for name in _OF_WINDOWS.split()}
    waiting, missing = list(binaries - doubtful), set()
    while waiting:
        binary = waiting.pop()
        for name in linked_names(binary):
            found = {path for path in binaries if path.name.lower() == name}
            waiting += found & doubtful
            doubtful -= found
            if not found and name not in of_windows and not name.startswith("api-ms-win-"):
                missing.add(
                    f"{binary.name} needs {name}, which is neither shipped nor known to be in Windows."
                )
    if missing:
        sys.exit("\n".join(sorted(missing)))
    delete(doubtful)


def main(python: Path) -> None:
    packages = python / "Lib" / "site-packages"
    # conda keeps the libraries of Python's own modules apart; beside the modules they need no search path.
    for library in (python / "Library" / "bin").glob("*.dll"):
        if not (python / library.name).exists():
            library.rename(python / "DLLs" / library.name)
    unused = matching(python, _FOR_DEVELOPERS + _OF_PYTHON) | matching(packages, _OPTIONAL)
    delete(path for path in unused if packages / "somwizard" not in path.parents)
    prune_qt(packages)
    prune_libraries(python)
    for path in sorted(python.rglob("*"), reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
