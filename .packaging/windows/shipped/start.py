"""What the launchers in bin run."""

import ctypes
import sys
import traceback
from pathlib import Path

from somwizard.main import main

_ERROR_ICON = 0x10


def show_fault(*fault):
    """With no console, a fault that comes before the window would leave no sign."""
    details = "".join(traceback.format_exception(*fault, limit=-3))
    ctypes.windll.user32.MessageBoxW(None, details, "SOM Wizard", _ERROR_ICON)


if sys.stderr is None:
    sys.excepthook = show_fault
# Child processes need a plain Python, and the launcher would start the program again.
sys.executable = str(Path(__file__).with_name("pythonw.exe"))
sys.exit(main())
