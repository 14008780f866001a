"""`window_trial.py TABLE FOLDER` takes the installed window from a workbook to an export, in screenshots."""

# ruff: noqa: E402
import os
import sys
from importlib.util import find_spec
from pathlib import Path

# The program is the installed one; only the driver comes from the checkout.
sys.path[:0] = [*find_spec("somwizard").submodule_search_locations, str(Path(__file__).parents[3])]

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from engine.tables.read import read_table
from tests.driver import Driver, settle


def main(table: Path, folder: Path) -> None:
    def shoot(widget, name):
        settle(0.5)
        widget.grab().save(str(folder / f"{name}.png"))

    def stop(*fault):
        sys.__excepthook__(*fault)
        os._exit(1)

    sys.excepthook = stop  # Qt would print a fault in a slot, and go on
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)  # the driver cannot work those
    app = Driver()
    shoot(app.window, "start")
    shoot(app.preview(table), "import")
    app.finish()
    shoot(app.wizard, "roles")
    source = app.run().table
    for index in range(app.results.tabs.count()):
        app.results.tabs.setCurrentIndex(index)
        shoot(app.window, f"view-{index + 1}")
    app.export(export := table.with_stem("Výsledek окна"))
    app.close()
    exported = read_table(export)
    assert exported.n_rows == source.n_rows and len(exported.columns) > len(source.columns)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
