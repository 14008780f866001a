"""The other tools, run by the interpreter of an environment that has them. Prints one JSON object."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

R_ONLINE = """
suppressMessages(library(kohonen))
given <- commandArgs(TRUE)
values <- readBin(given[1], "double", file.size(given[1]) / 8)
rows <- matrix(values, ncol = as.integer(given[2]), byrow = TRUE)
grid <- somgrid(as.integer(given[3]), as.integer(given[4]), "rectangular", neighbourhood.fct = "gaussian")
seconds <- system.time(map <- som(rows, grid, rlen = 10, mode = "online"))[["elapsed"]]
cat(seconds, mean(sqrt(rowSums((rows - map$codes[[1]][map$unit.classif, ])^2))))
"""


def fastersom(path, width, height, repeats):
    """Its default is ten full epochs, and it ends with every row's winner."""
    from fastersom import SOM

    rows, times = np.load(path), []
    SOM(5, 5, device="cpu").fit(rows[:2000])
    for _ in range(int(repeats)):
        start = time.perf_counter()
        som = SOM(int(height), int(width), random_state=1, device="cpu").fit(rows)
        times.append(time.perf_counter() - start)
    return {
        "seconds": min(times),
        "qe": som.quantization_error(rows),
        "te": som.topographic_error(rows[:20_000]),
    }


def minisom(path, width, height, _):
    from minisom import MiniSom

    rows, start = np.load(path), time.perf_counter()
    som = MiniSom(int(width), int(height), rows.shape[1], sigma=int(width) / 4, random_seed=1)
    som.train(rows, 10, random_order=True, use_epochs=True)
    error = som.quantization_error(rows)
    return {"seconds": time.perf_counter() - start, "qe": float(error)}


def kohonen(path, width, height, _):
    rows, plain = np.load(path), Path(path).with_suffix(".bin")
    rows.astype(float).tofile(plain)
    script = plain.with_suffix(".R")
    script.write_text(R_ONLINE)
    printed = subprocess.check_output(["Rscript", script, plain, str(rows.shape[1]), width, height])
    return dict(zip(("seconds", "qe"), map(float, printed.split()), strict=True))


def script(source, goal, width, height):
    """What an analyst who programs would write. It finds cells only, and no clusters."""
    import pandas as pd
    from fastersom import SOM

    workbook = source.endswith(".xlsx")
    frame = pd.read_excel(source, engine="calamine") if workbook else pd.read_csv(source)
    scaled = ((frame - frame.mean()) / frame.std()).to_numpy(np.float32)
    frame["cell"] = SOM(int(height), int(width), random_state=1, device="cpu").fit_predict(scaled)
    frame.to_excel(goal, index=False) if workbook else frame.to_csv(goal, index=False)
    return {}


if __name__ == "__main__":
    peer = {each.__name__: each for each in (fastersom, minisom, kohonen, script)}[sys.argv[1]]
    print(json.dumps(peer(*sys.argv[2:])))
