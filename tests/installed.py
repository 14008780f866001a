"""Tries the installed command and window. Run it outside the checkout."""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["SOMWIZARD_HOME"] = (work := tempfile.TemporaryDirectory()).name

assert not any(map(importlib.util.find_spec, ("gui", "engine", "wizards"))), (
    "A folder leaked into site-packages."
)
package = Path(importlib.util.find_spec("somwizard.main").origin).parent
irises = package / "resources" / "examples" / "irises.csv"
assert (package / "docs" / "tutorial.md").exists()

command = [Path(sys.executable).with_name("somwizard"), "cluster", irises, "--target", "Species", "--json"]
outputs = ["-o", Path(work.name, "out.xlsx"), "--report", Path(work.name, "report.html"), "--mode", "online"]
assert json.loads(subprocess.check_output(command + outputs))["rows"] == 150

from PySide6.QtCore import QTimer  # noqa: E402
from PySide6.QtWidgets import QApplication  # noqa: E402
from somwizard.main import main  # noqa: E402


def look():
    titles.extend(each.windowTitle() for each in app.topLevelWidgets() if each.isVisible())
    app.closeAllWindows()


app, titles = QApplication([]), []
sys.argv[1:] = [str(irises)]
QTimer.singleShot(0, lambda: QTimer.singleShot(1000, look))
assert main() == 0
assert "Open irises.csv" in titles, titles
print("The installed command and window work.")
