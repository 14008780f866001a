"""SOM Wizard beside its peers, in one run: python -m tests.benchmarks.speed PEERS_PYTHON

PEERS_PYTHON belongs to an environment with fastersom, minisom, pandas, python-calamine and openpyxl.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from engine.features.settings import Split
from engine.pipeline.recipe import Recipe
from engine.pipeline.trainer import Trainer
from engine.pipeline.training_plan import plan_training
from engine.som.quality import topographic_error
from engine.som.search import match
from engine.som.settings import MapSize, Stop, Training
from engine.tables.read import read_table
from tests.benchmarks.made_up import clustered_table, sheet_table

ROOT = Path(__file__).parents[2]
SHAPES = [(12_000, 7, 16, 12), (100_000, 22, 20, 20), (1_000_000, 14, 30, 30), (18_000, 180, 20, 20)]
ROWS = {"sheet": sheet_table, "groups": clustered_table}
PARTS = ("batch", "default", "mixed", "online", "files", "start", "huge")
TEN_EPOCHS = Stop(epochs=10)
START_WINDOW = """
import os, main
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
app = QApplication([])
QTimer.singleShot(0, lambda: (app.processEvents(), os._exit(0)))
main.main()
"""
IMPORT_LIBRARIES = "import os, PySide6.QtWidgets, pandas, matplotlib.backends.backend_qtagg; os._exit(0)"


def report(task, ours, peer, theirs):
    figures = [f"{each['seconds']:.3g}" for each in (ours, theirs)]
    errors = [
        " / ".join(f"{each[key]:.3f}" if key in each else "–" for each in (ours, theirs))
        if key in ours
        else ""
        for key in ("qe", "te")
    ]
    ratio = theirs["seconds"] / ours["seconds"]
    print("|", " | ".join([task, peer, *figures, f"{ratio:.2f}", *errors]), "|", flush=True)
    return ratio


def process(*command):
    """The whole life of a process: its seconds, and its peak memory in bytes."""
    start = time.perf_counter()
    child = subprocess.Popen(
        list(map(str, command)), cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return {"seconds": time.perf_counter() - start, "memory": usage.ru_maxrss * 1024}


def best(repeats, *command):
    return min((process(*command) for _ in range(repeats)), key=lambda run: run["seconds"])


class Bench:
    def __init__(self, options, folder):
        self.peers = [options.peers, Path(__file__).with_name("peers.py")]
        self.tables, self.folder = options.table, folder

    def train(self, table, size, repeats=5, **settings):
        """From the table's columns to every row's winner. Leaves the coded rows for a peer."""
        plan, times = plan_training(table, Recipe(split=Split(0), map=size, **settings)), []
        for _ in range(repeats):
            start = time.perf_counter()
            trainer = Trainer(plan)
            *_, last = trainer.run()
            found = match(trainer.rows, last.weights)
            times.append(time.perf_counter() - start)
        np.save(self.folder / "rows.npy", trainer.rows.values)
        folded = topographic_error(trainer.rows.take(slice(20_000)), last.weights, plan.lattice)
        return {"seconds": min(times), "qe": float(found.distances.mean()), "te": folded}

    def peer(self, name, size, repeats=5):
        command = [*self.peers, name, self.folder / "rows.npy", size.width, size.height, repeats]
        return json.loads(subprocess.check_output(list(map(str, command)), stderr=subprocess.DEVNULL))

    def versus_fastersom(self, task, table, size, **settings):
        repeats = 1 if table.n_rows > 500_000 else 7
        ours = self.train(table, size, repeats, **settings)
        shape = f"{table.n_rows:,} × {len(table.columns)} on {size.width}×{size.height}"
        return report(f"{task}, {shape}", ours, "fastersom", self.peer("fastersom", size, repeats))

    def on_every_shape(self, task, **settings):
        for kind, make in ROWS.items():
            ratios = [
                self.versus_fastersom(
                    f"{task}, {kind}", make(rows, inputs), MapSize(*sides, "rect"), **settings
                )
                for rows, inputs, *sides in SHAPES
            ]
            mean = statistics.geometric_mean(ratios)
            print(f"| Geometric mean of those four | fastersom | | | {mean:.2f} | | |")

    def batch(self):
        self.on_every_shape("10 epochs", stop=TEN_EPOCHS)

    def default(self):
        self.on_every_shape("Default")

    def mixed(self):
        square = MapSize(20, 20, "rect")
        self.versus_fastersom("Default, hexagonal", sheet_table(100_000, 20), MapSize(20, 20))
        self.versus_fastersom("Default, 5 categories", clustered_table(100_000, 20, 5), square)
        for path in self.tables:
            self.versus_fastersom(f"Default, {path.name}", read_table(path), square)
        gappy, whole = (self.train(clustered_table(100_000, 20, gaps=gaps), square) for gaps in (0.1, 0))
        report("Default, 10% gaps, 100,000 × 20 on 20×20", gappy, "no gaps", whole)

    def online(self):
        for (rows, inputs, *sides), peers in zip(SHAPES, (["kohonen", "minisom"], ["kohonen"]), strict=False):
            size = MapSize(*sides, "rect")
            ours = self.train(
                clustered_table(rows, inputs), size, 3, stop=TEN_EPOCHS, training=Training("online")
            )
            for name in peers:
                task = f"Online, 10 epochs, {rows:,} × {inputs} on {size.width}×{size.height}"
                report(
                    task, ours, {"kohonen": "R kohonen", "minisom": "MiniSom"}[name], self.peer(name, size, 1)
                )

    def whole_job(self, rows, inputs, side, suffix, repeats):
        source = self.folder / f"in.{suffix}"
        # Made by another process, since a child starts with its parent's peak memory.
        process(sys.executable, "-m", "tests.benchmarks.made_up", source, rows, inputs)
        job = ("cluster", source, "-o", source.with_stem("out"), "--map", f"{side}x{side}")
        return source, best(repeats, sys.executable, "main.py", *job)

    def files(self):
        for rows, inputs, side, suffix in (
            (100_000, 20, 20, "xlsx"),
            (1_000_000, 16, 30, "csv"),
            (18_000, 180, 20, "csv"),
        ):
            source, ours = self.whole_job(rows, inputs, side, suffix, 2)
            theirs = best(2, *self.peers, "script", source, source.with_stem("out"), side, side)
            report(f"Whole process, {rows:,} × {inputs} {suffix}", ours, "pandas and fastersom", theirs)

    def start(self):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["SOMWIZARD_HOME"] = str(self.folder)
        ours, theirs = (best(9, sys.executable, "-c", script) for script in (START_WINDOW, IMPORT_LIBRARIES))
        report("Start to a usable window", ours, "importing the libraries", theirs)

    def huge(self):
        _, million = self.whole_job(1_000_000, 16, 30, "csv", 2)
        source, ours = self.whole_job(10_000_000, 16, 30, "csv", 1)
        memory = f"peak memory {ours['memory'] / source.stat().st_size:.1f} times the file"
        report(f"Whole process, 10,000,000 × 16 csv; {memory}", ours, "1,000,000 rows", million)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", metavar="PEERS_PYTHON")
    parser.add_argument("--table", type=Path, action="append", default=[], help="a real table to add")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    # An installed program is not compiled anew at every start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| Task | Against | Ours, s | Theirs, s | Times as fast | Quantization error | Topographic error |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for part in options.only:
            getattr(Bench(options, Path(folder)), part)()


if __name__ == "__main__":
    main()
