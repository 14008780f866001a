import os
import sys

import pytest

from engine.core.translation import use_language
from gui.window.system_check import missing_libraries

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":
    import matplotlib
    from PySide6.QtGui import QFont

    # With no screen Qt finds no fonts there, and measures each letter as a wide box.
    os.environ["QT_QPA_FONTDIR"] = f"{matplotlib.get_data_path()}/fonts/ttf"
    QFont.insertSubstitution("Sans Serif", "DejaVu Sans")
if sys.platform.startswith("linux") and (advice := missing_libraries()):
    raise pytest.UsageError(advice)


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test reads or changes the user's own preferences."""
    monkeypatch.setenv("SOMWIZARD_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def app(qtbot):
    """The real window on the real engine. qtbot fails the test on an exception in any slot or job."""
    from PySide6.QtWidgets import QApplication

    from gui.work.jobs import jobs_running
    from tests.driver import Driver

    driver = Driver()
    yield driver
    driver.close()
    assert not jobs_running()
    assert not [each for each in QApplication.topLevelWidgets() if each.isVisible()]


@pytest.fixture
def somwizard(capsys):
    """Run a command; gives its exit status, standard output and standard error."""
    from engine.cli.commands import run

    def command(*arguments):
        status = run([str(each) for each in arguments])
        return status, *capsys.readouterr()

    return command


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    use_language("en")
