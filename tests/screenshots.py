"""Remakes the manual's pictures by following the tutorial: python -m tests.screenshots"""

import os
import tempfile

from engine.core.paths import MANUAL
from tests.driver import Driver, settle


def shoot(widget, name):
    settle(0.4)
    widget.grab().save(str(MANUAL / "images" / f"{name}.png"))


def main():
    app = Driver()
    app.window.resize(1340, 720)
    shoot(app.window, "start")
    app.act("Customers")
    app.wizard.resize(1120, 600)
    shoot(app.wizard, "roles")
    app.go_to("Run")
    shoot(app.wizard, "run")
    app.finish()
    shoot(app.window, "overview")
    app.open_tab("Maps")
    shoot(app.window, "maps")
    app.open_tab("Profiles")
    shoot(app.window, "profiles")
    app.act("Rules")
    shoot(app.dialog(), "rules")
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["SOMWIZARD_HOME"]:
        main()
