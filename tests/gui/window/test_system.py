"""What the operating system and the libraries' licences ask of the window."""

import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QAbstractButton

from tests.samples import IRISES

# In a process of its own, since the tests share one application object, which is pytest-qt's.
FINDER = """
import sys
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from tests.driver import Driver

app = Driver()
QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(sys.argv[1]))
print(app.wizard.windowTitle())
app.close()
"""


def test_a_file_that_finder_hands_over_is_opened():
    command = [sys.executable, "-c", FINDER, IRISES]
    assert subprocess.check_output(command, cwd=Path(__file__).parents[3]).strip() == b"Open irises.csv"


def test_about_credits_qt(app):
    app.act("About")
    about = app.answer("OK")
    assert f"Qt {qVersion()}" in about and "Lesser General Public License" in about


def test_a_wizard_has_no_stray_button_in_its_corner(app):
    assert not isinstance(app.preview(IRISES).childAt(8, 8), QAbstractButton)
