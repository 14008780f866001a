"""Whether Qt can open a window here. Qt itself aborts, and blames the wrong library."""

import ctypes
import os
import sys

from engine.core.translation import tr

# Each library, with the Debian and Ubuntu package that holds it.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def why_no_window() -> str | None:
    """What keeps the window from opening and how to mend it; None if nothing does."""
    if not sys.platform.startswith("linux"):
        return None
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    if advice := missing_libraries(_ALWAYS | (_FOR_X11 if platform == "xcb" else {})):
        return advice
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        return tr("There is no display to open the window on. Run `somwizard --help` for the command line.")
    return None


def missing_libraries(packages: dict[str, str] = _ALWAYS) -> str | None:
    """How to install those of the libraries that cannot be loaded; None if all can."""
    missing = []
    for library, package in packages.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    if not missing:
        return None
    command = f"sudo apt-get install {' '.join(missing)}"
    return tr("SOM Wizard needs system libraries. On Debian or Ubuntu, run:\n    {command}", command=command)
