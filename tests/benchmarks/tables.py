"""Time reading and writing beside pandas: python tests/benchmarks/tables.py [--csv-rows N] [--xlsx-rows N]

Also shown: the longest that another thread was kept waiting, and the longest wait for a progress call,
which is how long Cancel can take.
"""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[2]))

from engine.tables.read import read_table
from engine.tables.table import new_table, number_column
from engine.tables.write import write_table


def watched(work):
    """Run work(progress) in a thread, as the window does. Returns its result, time, stall and silence."""
    calls, beats = [time.perf_counter()], [time.perf_counter()]
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(work, lambda done: calls.append(time.perf_counter()))
        while not job.done():
            time.sleep(0.002)
            beats.append(time.perf_counter())
    return job.result(), beats[-1] - beats[0], np.diff(beats).max(), np.diff([*calls, beats[-1]]).max()


def compare(title, ours, theirs):
    result, seconds, stall, silence = watched(ours)
    start = time.perf_counter()
    frame = theirs()
    peer = time.perf_counter() - start
    times = f"{seconds:.2f} | {peer:.2f} | {peer / seconds:.1f}"
    print(f"| {title} | {times} | {stall * 1000:.0f} | {silence * 1000:.0f} |", flush=True)
    return result, frame


def run(path, rows, read_with_pandas, write_with_pandas):
    random = np.random.default_rng(0)
    columns = [number_column(f"x{index}", random.normal(50, 20, rows).round(4)) for index in range(20)]
    write_table(new_table("made up", columns), path)
    shape, out = f"{rows:,} x 20 {path.suffix[1:]}", path.with_stem("out")
    table, frame = compare(
        f"Read {shape}", lambda progress: read_table(path, progress=progress), lambda: read_with_pandas(path)
    )
    compare(
        f"Write {shape}",
        lambda progress: write_table(table, out, progress),
        lambda: write_with_pandas(frame, out, index=False),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--csv-rows", type=int, default=1_000_000)
    parser.add_argument("--xlsx-rows", type=int, default=100_000)
    options = parser.parse_args()
    print("| Task | SOM Wizard, s | pandas, s | Times as fast | Longest stall, ms | Cancel within, ms |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        run(Path(folder, "table.csv"), options.csv_rows, pd.read_csv, pd.DataFrame.to_csv)
        run(
            Path(folder, "table.xlsx"),
            options.xlsx_rows,
            partial(pd.read_excel, engine="openpyxl"),
            pd.DataFrame.to_excel,
        )


if __name__ == "__main__":
    main()
