"""A whole analysis in the real window: python -m tests.benchmarks.window [ROWS [INPUTS]]

Prints how long each step takes, the longest that the GUI thread was held up meanwhile, and the longest of its
own stretches of work. The rest of a stall is a wait for the interpreter lock or for a core.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer

from engine.output.pictures.layers import SAMMON
from gui.views.result_view import TAB_TITLES, TABS
from gui.views.score_dialog import ScoreDialog
from gui.widgets.task_bar import Bar
from gui.work.jobs import jobs_running
from main import collect_garbage_seldom
from tests.driver import Button, Driver, click, press, settle, turn, wait_until

ROWS, INPUTS, CATEGORIES, PLANES = 1_000_000, 21, 2, 20


def clocks():
    return time.perf_counter(), time.thread_time()


class Walk:
    def __init__(self, folder):
        self.folder, self.app, self.beats = folder, Driver(), []
        self.timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(lambda: self.beats.append(clocks()))
        self.timer.start()

    @contextmanager
    def step(self, title, then=settle):
        self.beats = [clocks()]
        yield
        then()
        beats = np.array([*self.beats, clocks()])
        stall, work = 1000 * np.diff(beats, axis=0).max(axis=0)
        print(f"| {title} | {beats[-1, 0] - beats[0, 0]:.2f} | {stall:.0f} | {work:.0f} |", flush=True)

    def load(self):
        app = self.app
        with self.step("Preview", lambda: wait_until(lambda: app.page.preview.view.rows_model.table)):
            app.window.opening.open_path(self.folder / "in.csv")
        with self.step("Read the rest and suggest roles"):
            app.finish()
            app.dialog()
        with self.step("Walk the wizard"):
            app.set_role("target", "kind0")
            settle()
            for axis in ("cells_x", "cells_y"):
                getattr(app.go_to("Map"), axis).set_value(30)
            app.go_to("Stop conditions").epochs.set_value(5000)
            app.go_to("Clusters").rule.set_value("lvq3")

    def train(self):
        app = self.app
        page = app.go_to("Run")
        wait_until(lambda: page.run.record.last)
        with self.step("Stop answers", turn):
            click(page.stop_button)
            wait_until(lambda: page.run.state == "concluding")
        app.back_to("Stop conditions").automatic.set_value(True)
        app.go_to("Clusters")
        press(app.wizard, "Next >")
        with self.step("Train, with LVQ, and cluster"):
            app.answer("Discard")
        with self.step("Show the overview", self.profiled):
            press(app.wizard, "Finish")
        settle()
        with self.step("Draw the maps"):
            app.open_tab("Maps")

    def profiled(self, former=None):
        document = self.app.document
        wait_until(lambda: document.analysis is not former and document.labelled and document.findings)

    def look(self):
        results, maps = self.app.results, self.app.results.maps
        with self.step(f"Draw {PLANES} planes", lambda: settle(0.2)):
            self.app.window.resize(1900, 1400)
            maps.size_slider.setValue(200)
            maps.pick([f"column:{each.name}" for each in self.app.analysis.table.columns[1:][:PLANES]])
        settle(2)
        assert all(tile.rendering for tile in maps.tiles.values())
        with self.step("Hover over 100 cells"):
            for cell in range(0, 900, 9):
                results.selection.hover(cell)
                turn()
        with self.step("Filter to a cluster"):
            self.app.select_clusters(0)
        with self.step("Sort"):
            results.rows.view.horizontalHeader().setSortIndicator(3, Qt.SortOrder.AscendingOrder)
        with self.step("Filter the sorted table"):
            self.app.select_clusters(1)
        with self.step("Search", lambda: settle(0.21)):
            results.rows.search.setText("51.23")
        press(results, "Show all")
        settle(0.3)
        with self.step("Sammon projection"):
            maps.pick([SAMMON])
        for tab in (*TABS[2:], TABS[0]):
            with self.step(f"Open {TAB_TITLES[tab]}"):
                results.open_tab(tab)
        with self.step("Change the count, with new profiles", partial(self.profiled, self.app.analysis)):
            results.clusters.count.set_value(12)
        settle()
        with self.step("Rename"):
            self.app.rename(0, "First")

    def act(self):
        app = self.app
        app.select_clusters(0)
        with self.step("Split a cluster, with new profiles", partial(self.profiled, app.analysis)):
            click(app.results.clusters.split_button)
        settle()
        with self.step("Rules"):
            app.act("Rules")
        app.dialog().reject()
        app.act("Wizard")
        app.go_to("Stop conditions").automatic.set_value(False)
        app.page.epochs.set_value(10)
        app.go_to("Run")
        app.finish()
        with self.step("Compare two analyses"):
            app.act("Compare analyses")
        app.dialog().reject()

    def hand_on(self):
        app, saving = self.app, self.app.window.saving
        with self.step("Save"):
            saving.write_project(self.folder / "p.somw")
        with self.step("Export to CSV"):
            app.export(self.folder / "out.csv")
        app.act("Export")
        app.page.file.setText(str(self.folder / "out.parquet"))
        page = app.page
        press(app.wizard, "Export")
        wait_until(lambda: not jobs_running() or page.tasks.findChild(Bar).value() > 0)
        with self.step("Cancel answers", lambda: wait_until(lambda: not jobs_running())):
            for wizard in app.dialogs():
                wizard.reject()
        with self.step("Report"):
            saving.write_report(self.folder / "report.html")
        with self.step("Open the project"):
            app.window.opening.open_path(self.folder / "p.somw")
        with self.step("Read a table to score", lambda: wait_until(lambda: app.dialogs(ScoreDialog))):
            saving.score_file(self.folder / "in.csv")
            settle()
            click(app.wizard.button(Button.FinishButton))
        with self.step("Score it, and find who moved"):
            pass
        app.close()


def main(folder):
    rows, inputs = [*sys.argv[1:], *(str(ROWS), str(INPUTS))[len(sys.argv) - 1 :]]
    making = ["-m", "tests.benchmarks.made_up", folder / "in.csv", rows, inputs, str(CATEGORIES), "--ids"]
    subprocess.run([sys.executable, *making], check=True)
    print("| Step | Seconds | Longest stall, ms | Longest work, ms |\n|---|---|---|---|")
    collect_garbage_seldom()
    walk = Walk(folder)
    for part in (walk.load, walk.train, walk.look, walk.act, walk.hand_on):
        part()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["SOMWIZARD_HOME"]:
        main(Path(os.environ["SOMWIZARD_HOME"]))
