"""Time a file of order lines to customers, beside pandas: python -m tests.benchmarks.grouping [--lines N]"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from engine.prepare.run import prepare
from engine.prepare.steps import Group
from engine.tables.read import read_table
from tests.benchmarks.tables import watched


def write_lines(path, n_lines):
    """Two lines an order and ten a customer on average, in the order of their dates."""
    rng = np.random.default_rng(0)
    n_orders, n_customers = n_lines // 2, n_lines // 10
    orders = np.sort(np.append(np.arange(n_orders), rng.integers(0, n_orders, n_lines - n_orders)))
    customers = rng.permutation(np.arange(n_orders) % n_customers)

    def coded(prefix, numbers):
        return pc.binary_join_element_wise(prefix, pa.array(numbers + 10**6).cast(pa.string()), "")

    lines = {
        "Order": coded("INV-", orders),
        "Date": np.datetime64("2022-01-01") + orders * 1095 // n_orders,
        "Customer": coded("C", customers[orders]),
        "Category": pa.array(["Food", "Drinks", "Home", "Garden", "Toys"]).take(rng.integers(0, 5, n_lines)),
        "Amount": rng.lognormal(3, 1, n_lines).round(2),
    }
    csv.write_csv(pa.table(lines), path, csv.WriteOptions(quoting_style="none"))


def ours(path, progress):
    table = read_table(path, progress=progress)
    return prepare(table, [Group(("Customer",), "Date", "Amount", "Order")], progress).table


def usual_script(path):
    lines = pd.read_csv(path)
    lines["Date"] = pd.to_datetime(lines["Date"])
    rows = lines.groupby("Customer").agg(
        last=("Date", "max"), Frequency=("Order", "nunique"), Monetary=("Amount", "sum")
    )
    return rows.assign(Recency=(lines["Date"].max() - rows["last"]).dt.days)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=5_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print("| Program | Wall, s | CPU, s | Longest stall of another thread, ms |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "lines.csv"
        write_lines(path, options.lines)
        sides = {"SOM Wizard": lambda progress: ours(path, progress), "pandas": lambda _: usual_script(path)}
        runs = {name: [] for name in sides}
        for _ in range(options.repeats):
            for name, work in sides.items():
                start = time.process_time()
                timing = watched(work)
                runs[name].append((timing.seconds, time.process_time() - start, timing.stall))
    for name, figures in runs.items():
        (wall, cpu, _), stall = np.min(figures, axis=0), np.max(figures, axis=0)[2]
        print(f"| {name} | {wall:.2f} | {cpu:.2f} | {stall * 1000:.0f} |")


if __name__ == "__main__":
    main()
