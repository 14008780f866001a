"""Time reading and writing beside pandas: python -m tests.benchmarks.tables [--csv-rows N] [--xlsx-rows N]

Also shown: the longest that another thread was kept waiting, and the longest wait for a progress call,
which is how long Cancel can take.
"""

import argparse
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.tables.read import read_table
from engine.tables.reading import Reading
from engine.tables.table import category_column, new_table, number_column
from engine.tables.write import write_table


class Timing(NamedTuple):
    seconds: float
    stall: float
    silence: float


def watched(work):
    """Run work(progress) in a thread, as the window does."""
    calls, beats = [time.perf_counter()], [time.perf_counter()]
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(work, lambda done: calls.append(time.perf_counter()))
        while not job.done():
            time.sleep(0.002)
            beats.append(time.perf_counter())
    job.result()
    return Timing(beats[-1] - beats[0], np.diff(beats).max(), np.diff([*calls, beats[-1]]).max())


def compare(title, ours, theirs, repeats):
    """Each side's best time of some alternating runs, since other programs disturb a single one."""
    own, peer = [], []
    for _ in range(repeats):
        own.append(watched(ours))
        peer.append(watched(lambda progress: theirs()).seconds)
    best, stall, silence = min(run.seconds for run in own), *np.max([run[1:] for run in own], axis=0)
    times = f"{best:.2f} | {min(peer):.2f} | {min(peer) / best:.2f}"
    print(f"| {title} | {times} | {stall * 1000:.0f} | {silence * 1000:.0f} |", flush=True)


def numbers(rows):
    random = np.random.default_rng(0)
    return [number_column(f"x{index}", random.normal(50, 20, rows).round(4)) for index in range(20)]


def mixed(rows):
    """An identifier, a date, three categories, and fifteen numbers with a tenth of gaps."""
    random = np.random.default_rng(0)
    days = np.datetime_as_string(np.datetime64("2020-01-01") + np.arange(1500)).tolist()
    cities = ["Brno", "Москва", "Praha, centre", "Oslo"]
    return [
        category_column("id", np.arange(rows), [f"C{row:07}" for row in range(rows)]),
        category_column("day", random.integers(len(days), size=rows), days),
        *(category_column(f"city{n}", random.integers(len(cities), size=rows), cities) for n in range(3)),
        *(number_column(each.name, each.numbers, random.random(rows) < 0.1) for each in numbers(rows)[:15]),
    ]


def run(path, make_columns, rows, read_with_pandas, write_with_pandas, read_repeats):
    write_table(new_table("made up", make_columns(rows)), path)
    shape, out = f"{rows:,} x 20 {path.suffix[1:]}, {make_columns.__name__}", path.with_stem("out")
    read_ours, read_theirs = partial(read_table, path, Reading()), partial(read_with_pandas, path)
    compare(f"Read {shape}", read_ours, read_theirs, read_repeats)
    write_theirs = partial(write_with_pandas, read_theirs(), out, index=False)
    compare(f"Write {shape}", partial(write_table, read_ours(), out), write_theirs, 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--csv-rows", type=int, default=1_000_000)
    parser.add_argument("--xlsx-rows", type=int, default=100_000)
    options = parser.parse_args()
    print("| Task | SOM Wizard, s | pandas, s | Times as fast | Longest stall, ms | Cancel within, ms |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        text, book = Path(folder, "table.csv"), Path(folder, "table.xlsx")
        for make_columns in (numbers, mixed):
            run(text, make_columns, options.csv_rows, pd.read_csv, pd.DataFrame.to_csv, 5)
        read_excel = partial(pd.read_excel, engine="openpyxl")
        run(book, numbers, options.xlsx_rows, read_excel, pd.DataFrame.to_excel, 3)


if __name__ == "__main__":
    main()
