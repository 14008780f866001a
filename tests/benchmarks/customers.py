"""Made-up customer tables, with planted types or with none."""

import numpy as np
import pandas as pd

FORMLESS_KINDS = ("small", "repeated", "skewed", "flagged", "zeros", "ratings", "categories")


def customers(rng, n_rows, n_types):
    """Skewed amounts, counts, ratings and categories that follow the types, among columns that do not."""
    types = rng.choice(n_types, n_rows, p=rng.dirichlet(np.full(n_types, 8.0)))

    def levels(low, high):
        return rng.permutation(np.linspace(low, high, n_types))[types]

    columns = {}
    for index in range(rng.integers(3, 7)):
        columns[f"amount {index}"] = np.exp(
            5 + levels(-1, 1) + rng.normal(0, rng.uniform(0.35, 0.55), n_rows)
        ).round(2)
    for index in range(rng.integers(1, 4)):
        columns[f"visits {index}"] = rng.poisson(4 * np.exp(levels(-0.8, 0.8)))
    for index in range(rng.integers(0, 3)):
        columns[f"rating {index}"] = np.clip(
            np.round(3 + levels(-1.3, 1.3) + rng.normal(0, 0.8, n_rows)), 1, 5
        )
    for index in range(rng.integers(1, 4)):
        odds = rng.dirichlet(np.full(4, 0.6), n_types).cumsum(axis=1)[types]
        columns[f"channel {index}"] = np.array(list("ABCD"))[
            (rng.random((n_rows, 1)) > odds[:, :3]).sum(axis=1)
        ]
    for index in range(rng.integers(1, 6)):
        columns[f"score {index}"] = rng.normal(50, 10, n_rows).round(1)
    for index in range(rng.integers(2, 6)):
        columns[f"offer {index}"] = (rng.random(n_rows) < rng.uniform(0.01, 0.08)).astype(int)
    columns["sex"] = rng.choice(["F", "M"], n_rows)
    columns["area"] = rng.choice(["North", "South", "East", "West"], n_rows)
    frame = pd.DataFrame(columns)
    frame.loc[rng.random(n_rows) < 0.04, "amount 0"] = np.nan
    return frame.assign(label=[f"type {kind}" for kind in types])


def formless(rng, kind):
    """One cloud of rows, with a trait of real tables that is easily taken for groups."""
    n_rows = int(rng.integers(20, 120) if kind == "small" else rng.integers(200, 3000))
    width = int(rng.integers(2, 9))
    values = rng.normal(size=(n_rows, width))
    if rng.random() < 0.4:
        values += rng.normal(size=(n_rows, 1))
    elif rng.random() < 0.4 and kind != "skewed":
        values = rng.uniform(-2, 2, values.shape)
    if kind == "skewed":
        values = np.exp(values * rng.uniform(0.5, 1.5, width))
    if kind == "zeros":
        values = np.exp(values) * (rng.random(values.shape) < rng.uniform(0.3, 0.95, width))
    if kind == "ratings":
        values = np.clip(np.round(3 + values), 1, 5)
    frame = pd.DataFrame(values.round(3)).add_prefix("x")
    if kind == "repeated":
        some = frame[: n_rows // 6]
        return some.loc[some.index.repeat(rng.geometric(0.1, len(some)))].reset_index(drop=True)
    if kind == "flagged":
        for index in range(3):
            frame[f"flag {index}"] = (rng.random(n_rows) < rng.uniform(0.01, 0.08)).astype(int)
    if kind == "categories":
        for index in range(rng.integers(1, 4)):
            frame[f"kind {index}"] = rng.choice(list("abcde")[: rng.integers(2, 6)], n_rows)
    return frame
