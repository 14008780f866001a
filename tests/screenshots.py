"""Remakes the manual's pictures by following the tutorial: python -m tests.screenshots [LANGUAGE...]"""

import os
import sys
import tempfile

from engine.core.paths import MANUAL
from engine.core.translation import LANGUAGES, current_language, tr
from tests.driver import Driver, settle


def shoot(widget, name):
    settle(0.4)
    folder = MANUAL / ("" if current_language() == "en" else current_language()) / "images"
    folder.mkdir(exist_ok=True)
    widget.grab().save(str(folder / f"{name}.png"))


def follow_tutorial(language):
    app = Driver(language)
    app.window.resize(1340, 720)
    shoot(app.window, "start")
    app.act(tr("Customers"))
    app.wizard.resize(1120, 600)
    shoot(app.wizard, "roles")
    app.go_to(tr("Run"))
    shoot(app.wizard, "run")
    app.finish()
    shoot(app.window, "overview")
    app.open_tab(tr("Maps"))
    shoot(app.window, "maps")
    app.open_tab(tr("Profiles"))
    shoot(app.window, "profiles")
    app.act(tr("Rules"))
    shoot(app.dialog(), "rules")
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["SOMWIZARD_HOME"]:
        for language in sys.argv[1:] or LANGUAGES:
            follow_tutorial(language)
