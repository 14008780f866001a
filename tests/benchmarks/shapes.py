"""Generated tables whose groups are known because they were drawn group by group.

TUNING was looked at while the automatic method was designed. CHECK came after, and prompted one change.
FORMLESS has no groups.
Each entry takes a random generator and returns a list of groups, each an array of rows.
"""

import numpy as np
import pandas as pd

TURN = 2 * np.pi


def blob(r, n, centre, spread=1.0, angle=0.0):
    rows = r.normal(size=(n, len(centre))) * spread
    if angle:
        rows[:, :2] = rows[:, :2] @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    return rows + centre


def box(r, n, low, high):
    return r.uniform(low, high, (n, len(low)))


def shell(r, n, centre, inner, outer):
    """Rows spread evenly between two radii; a disc or a ball if `inner` is 0."""
    d = len(centre)
    directions = r.normal(size=(n, d))
    radii = r.uniform(inner**d, outer**d, n) ** (1 / d)
    return directions * (radii / np.linalg.norm(directions, axis=1))[:, None] + centre


def arc(r, n, centre, radius, turns, noise, growth=0.0, even=False):
    along = np.linspace(0, 1, n) if even else r.random(n)
    angles = TURN * (turns[0] + along * (turns[1] - turns[0]))
    radii = (radius + growth * along)[:, None]
    return radii * np.column_stack([np.cos(angles), np.sin(angles)]) + blob(r, n, centre, noise)


def centres(r, count, d, apart):
    """Random centres, packed about as tightly as they can be while `apart` from each other."""
    found, reach = [np.zeros(d)], apart / np.sqrt(d) / 2
    while len(found) < count:
        centre, reach = r.uniform(-reach, reach, d), reach * 1.003
        if np.linalg.norm(found - centre, axis=1).min() >= apart:
            found.append(centre)
    return found


def blobs(r, sizes, d, apart, stretch=1.0, spreads=(1, 1), tails=None):
    """`stretch` gives each group its own random axes; `tails` are the degrees of freedom of a t law."""
    groups = []
    for n, centre in zip(sizes, centres(r, len(sizes), d, apart), strict=True):
        rows = r.normal(size=(n, d)) * r.uniform(*spreads) * stretch ** r.uniform(-0.5, 0.5, d)
        if tails:
            rows /= np.sqrt(r.chisquare(tails, (n, 1)) / tails)
        groups.append(rows @ np.linalg.qr(r.normal(size=(d, d)))[0] + centre)
    return groups


def moons(r, first, second, noise):
    return [arc(r, first, (0, 0), 1, (0, 0.5), noise), arc(r, second, (1, 0.5), 1, (0.5, 1), noise)]


def rings(r, sizes, noise):
    return [arc(r, n, (0, 0), 1 + ring, (0, 1), noise) for ring, n in enumerate(sizes)]


def spirals(r, arms, n, turns, noise, even):
    return [arc(r, n, (0, 0), 3, (a / arms, a / arms + turns), noise, 11, even) for a in range(arms)]


def with_noise_columns(r, groups, count):
    return [np.hstack([rows, r.normal(size=(len(rows), count))]) for rows in groups]


def embedded(r, groups, d, noise):
    mixing = r.normal(size=(groups[0].shape[1], d))
    return [rows @ mixing + r.normal(0, noise, (len(rows), d)) for rows in groups]


def measured(r, sizes, d, apart, skew=0.0):
    """Like specimens: a common size factor, a few shared traits, and amounts that may be skewed."""
    size = r.uniform(0.3, 1, d)
    groups = embedded(r, blobs(r, sizes, 4, apart, 2, (0.7, 1.2)), d, 1.2)
    groups = [rows + r.normal(0, 2, (len(rows), 1)) * size for rows in groups]
    return [np.exp(skew * rows / 4) for rows in groups] if skew else groups


def answers(r, sizes, questions, levels, fidelity):
    """Each group has a usual answer to each question, and otherwise answers at random."""
    return [
        np.where(
            r.random((n, questions)) < fidelity,
            r.integers(levels, size=questions),
            r.integers(levels, size=(n, questions)),
        )
        for n in sizes
    ]


def mixed(r, groups, telling, idle, gaps):
    """Adds categories that follow the groups, categories that do not, and gaps."""
    frames = []
    for rows, usual in zip(groups, answers(r, map(len, groups), telling, 3, 0.75), strict=True):
        codes = np.hstack([usual, r.integers(2 + np.arange(idle) % 3, size=(len(rows), idle))])
        frame = pd.concat([pd.DataFrame(rows), pd.DataFrame(np.array(list("abcd"))[codes])], axis=1)
        frames.append(frame.mask(r.random(frame.shape) < gaps).set_axis(range(frame.shape[1]), axis=1))
    return frames


def with_strays(r, groups, share):
    """Scatters rows over the whole range. Each counts as a member of the nearest group."""
    rows = np.vstack(groups)
    strays = box(r, int(share * len(rows)), rows.min(axis=0) - 1, rows.max(axis=0) + 1)
    nearest = np.argmin([np.linalg.norm(g[:, None] - strays, axis=2).min(axis=0) for g in groups], axis=0)
    return [np.vstack([group, strays[nearest == index]]) for index, group in enumerate(groups)]


def bridged(r):
    discs = [(170, 9, 23, 4.5), (270, 17, 7, 5.5), (105, 33, 8, 3.6), (130, 33, 22, 4), (45, 21, 23, 2.2)]
    groups = [shell(r, n, (x, y), 0, radius) for n, x, y, radius in discs]
    groups[2] = np.vstack([groups[2], box(r, 6, (32.7, 11.6), (33.3, 18))])
    return [*groups, shell(r, 35, (5, 11), 0, 1.8), shell(r, 35, (7.5, 4), 0, 1.8)]


def linked(r, count, n, noise):
    hoops = [np.insert(arc(r, n, (1.3 * k, 0), 1, (0, 1), 0), 1 + k % 2, 0, axis=1) for k in range(count)]
    return [hoop + r.normal(0, noise, hoop.shape) for hoop in hoops]


def wave(r, n, height, noise):
    x = r.uniform(0, 12, n)
    return np.column_stack([x, np.sin(x)]) + blob(r, n, (0, height), noise)


TUNING = {
    "moons": lambda r: moons(r, 250, 250, 0.06),
    "moons, noisy": lambda r: moons(r, 700, 700, 0.13),
    "moons, dense and sparse": lambda r: moons(r, 280, 95, 0.08),
    "moons in 20 columns": lambda r: embedded(r, moons(r, 500, 500, 0.06), 20, 0.1),
    "two rings": lambda r: rings(r, [500, 500], 0.1),
    "three rings": lambda r: rings(r, [300, 600, 900], 0.08),
    "three spirals": lambda r: spirals(r, 3, 104, 1, 0.03, True),
    "two spirals": lambda r: spirals(r, 2, 1000, 1.5, 0.3, False),
    "bridged discs": bridged,
    "ball on a bowl": lambda r: [shell(r, 90, (0, 2.6), 0, 2.6), arc(r, 150, (0, 2.8), 5, (0.54, 0.96), 0.8)],
    "blobs in a hoop": lambda r: [
        arc(r, 110, (0, 0), 13, (-0.15, 0.65), 0.5),
        blob(r, 95, (-5, 0), 2),
        blob(r, 95, (5, 0), 2),
    ],
    "assorted": lambda r: [
        blob(r, 45, (0, 10), 1.2),
        blob(r, 40, (6, 10), 1.2),
        shell(r, 160, (3, 0), 2.6, 5),
        shell(r, 16, (3, 0), 0, 1),
        box(r, 130, (16, 0), (24, 8)),
    ],
    "parallel bars": lambda r: [blob(r, 200, (0, 2.2 * k), (4, 0.25), 0.5) for k in range(3)],
    "stripes": lambda r: [box(r, 250, (0, 1.5 * k), (8, 1.5 * k + 1)) for k in range(4)],
    "sheared blobs": lambda r: [g @ [[0.6, -0.6], [-0.4, 0.8]] for g in blobs(r, [500] * 3, 2, 6)],
    "unequal spreads": lambda r: [
        blob(r, 500, c, s) for c, s in [((-9, -5), 1), ((-4, 0), 2.5), ((2, 1), 0.5)]
    ],
    "head and ears": lambda r: [
        blob(r, 300, (0, 0), 1.2),
        *(blob(r, 100, (x, 2.8), 0.45) for x in (-2.6, 2.6)),
    ],
    "core in a shell": lambda r: [blob(r, 300, (0, 0, 0), 0.4), shell(r, 500, (0, 0, 0), 3, 4)],
    "31 blobs": lambda r: blobs(r, [100] * 31, 2, 4.6),
    "50 blobs": lambda r: blobs(r, [150] * 50, 2, 5),
    "15 touching blobs": lambda r: blobs(r, [330] * 15, 2, 4, 1.6),
    "two touching blobs": lambda r: blobs(r, [1000] * 2, 2, 3.5),
    "unequal sizes": lambda r: blobs(r, [2000, 500, 100, 40], 3, 7),
    "heavy tails": lambda r: blobs(r, [300] * 4, 4, 8, tails=3),
    "blobs among strays": lambda r: with_strays(r, blobs(r, [250] * 5, 2, 8), 0.1),
    "moons among strays": lambda r: with_strays(r, moons(r, 600, 600, 0.06), 0.05),
    "one column": lambda r: [blob(r, 200, (x,)) for x in (0, 7, 15)],
    "30 rows": lambda r: blobs(r, [10] * 3, 3, 10),
    "60 rows, 300 columns": lambda r: blobs(r, [20] * 3, 300, 25),
    "16 blobs, 64 columns": lambda r: blobs(r, [64] * 16, 64, 20),
    "8 blobs, 10 columns": lambda r: blobs(r, [150] * 8, 10, 5.5, 3),
    "5 blobs, 50 columns": lambda r: blobs(r, [200] * 5, 50, 6),
    "noise columns": lambda r: with_noise_columns(r, blobs(r, [200] * 4, 6, 8), 20),
    "few columns, some noise": lambda r: with_noise_columns(r, blobs(r, [300] * 3, 2, 8), 3),
    "specimens": lambda r: measured(r, [60, 70, 50], 8, 5),
    "specimens, two kinds": lambda r: measured(r, [400, 200], 20, 4.5, 0.5),
    "specimens, skewed": lambda r: measured(r, [300, 150, 100, 60, 30], 10, 6, 0.8),
    "yes/no answers": lambda r: answers(r, [150] * 4, 20, 2, 0.75),
    "ratings": lambda r: [np.clip(np.round(g / 1.3 + 3), 1, 5) for g in blobs(r, [250] * 3, 8, 5)],
    "mixed with gaps": lambda r: mixed(r, blobs(r, [400, 300, 200], 4, 6), 3, 1, 0.05),
    "idle categories": lambda r: mixed(r, blobs(r, [300] * 4, 5, 9), 0, 3, 0),
    "100,000 rows": lambda r: blobs(r, [12_500] * 8, 12, 9),
    "a group of 0.1%": lambda r: [*blobs(r, [20_000] * 3, 5, 9), blob(r, 60, (14,) * 5)],
    "long and round": lambda r: [
        blob(r, 1500, (0, 0), (6, 0.6)),
        *(blob(r, 100, (x, 4), 0.5) for x in (-2, 2)),
    ],
}

CHECK = {
    "moons, 150 rows": lambda r: moons(r, 75, 75, 0.05),
    "moons, 50,000 rows": lambda r: moons(r, 25_000, 25_000, 0.1),
    "four rings": lambda r: rings(r, [500] * 4, 0.06),
    "ring and core": lambda r: [blob(r, 200, (0, 0), 0.6), arc(r, 400, (0, 0), 4, (0, 1), 0.45)],
    "four spirals": lambda r: spirals(r, 4, 250, 0.75, 0.15, True),
    "three links": lambda r: linked(r, 3, 400, 0.06),
    "waves": lambda r: [wave(r, 400, 2 * k, 0.12) for k in range(3)],
    "face": lambda r: [
        arc(r, 500, (0, 0), 6, (0, 1), 0.15),
        arc(r, 200, (0, 0), 3.5, (0.6, 0.9), 0.2),
        *(blob(r, 100, (x, 2), 0.4) for x in (-2, 2)),
    ],
    "tiles": lambda r: [box(r, 120, (x, y), (x + 1, y + 1)) for x in (0, 1.3, 2.6) for y in (0, 1.3, 2.6)],
    "dense and sparse boxes": lambda r: [box(r, 600, (0, 0), (1, 1)), box(r, 150, (1.4, -1), (4, 2))],
    "touching discs": lambda r: [shell(r, 300, (2.02 * k, k % 2 / 5), 0, 1) for k in range(3)],
    "four arms": lambda r: [
        blob(r, 150, (5 * np.cos(a), 5 * np.sin(a)), (1.4, 0.25), a) for a in TURN * np.arange(1, 5) / 4
    ],
    "stretched blobs": lambda r: blobs(r, [200] * 6, 2, 7, 6),
    "groups of groups": lambda r: [g + c for c in centres(r, 3, 2, 35) for g in blobs(r, [100] * 3, 2, 7)],
    "20 blobs, unequal": lambda r: blobs(r, r.integers(50, 400, 20), 2, 6, 2, (0.6, 1.3)),
    "35 blobs": lambda r: blobs(r, [150] * 35, 2, 5.5),
    "10 blobs, 3 columns": lambda r: blobs(r, [80] * 10, 3, 5),
    "nine to one": lambda r: blobs(r, [900, 100], 6, 6),
    "heavy tails, 12 columns": lambda r: blobs(r, [400, 300, 200], 12, 9, 2, tails=4),
    "rings among strays": lambda r: with_strays(r, rings(r, [700, 1200], 0.07), 0.05),
    "24 rows": lambda r: blobs(r, [12, 12], 2, 10),
    "50 rows": lambda r: blobs(r, [20, 12, 10, 8], 5, 9),
    "two blobs, 128 columns": lambda r: blobs(r, [1000] * 2, 128, 7),
    "12 blobs, 500 columns": lambda r: blobs(r, [80] * 12, 500, 30),
    "50 noise columns": lambda r: with_noise_columns(r, blobs(r, [300] * 3, 10, 10), 50),
    "rings in 10 columns": lambda r: embedded(r, rings(r, [400, 800], 0.06), 10, 0.08),
    "specimens, four kinds": lambda r: measured(r, [120, 90, 80, 50], 12, 5.5),
    "specimens, 30 columns": lambda r: measured(r, [200] * 6, 30, 5, 0.4),
    "specimens, close": lambda r: measured(r, [70] * 3, 6, 4),
    "categories alone": lambda r: mixed(r, blobs(r, [200] * 3, 1, 0.1), 10, 0, 0),
    "mixed, 15% gaps": lambda r: mixed(r, blobs(r, [500] * 5, 8, 8), 2, 2, 0.15),
    "mixed, two groups": lambda r: mixed(r, blobs(r, [500, 400], 5, 7), 2, 2, 0.02),
    "two small groups": lambda r: [*blobs(r, [5000] * 2, 4, 8), *(blob(r, 25, (x,) * 4) for x in (-11, 11))],
    "300,000 rows": lambda r: blobs(r, [150_000, 90_000, 40_000, 15_000, 5000], 6, 10),
}

FORMLESS = {
    "Gaussian, 1 column": lambda r: [blob(r, 500, (0,))],
    "Gaussian, 2 columns": lambda r: [blob(r, 2000, (0, 0), (3, 1), 0.6)],
    "Gaussian, 8 columns": lambda r: [blob(r, 1000, (0,) * 8)],
    "Gaussian, 100 columns": lambda r: [blob(r, 200, (0,) * 100)],
    "Gaussian, 40 rows": lambda r: [blob(r, 40, (0,) * 4)],
    "Gaussian, 50,000 rows": lambda r: [blob(r, 50_000, (0,) * 3)],
    "line": lambda r: [box(r, 1000, (0,), (1,))],
    "square": lambda r: [box(r, 400, (0, 0), (1, 1))],
    "square, 30,000 rows": lambda r: [box(r, 30_000, (0, 0), (1, 1))],
    "cube": lambda r: [box(r, 3000, (0,) * 3, (1,) * 3)],
    "cube, 10 columns": lambda r: [box(r, 2000, (0,) * 10, (1,) * 10)],
    "ring": lambda r: rings(r, [1500], 0.08),
    "skewed amounts": lambda r: [np.exp(blob(r, 2000, (0,) * 5))],
    "heavy tails": lambda r: blobs(r, [2000], 3, 1, tails=3),
    "unrelated ratings": lambda r: answers(r, [1500], 3, 5, 0),
    "unrelated categories": lambda r: mixed(r, blobs(r, [1500], 3, 1), 0, 3, 0),
}


def draw(shape, seed):
    """The table of a shape, with each row's group in a `label` column."""
    groups = shape(np.random.default_rng(seed))
    table = pd.concat([pd.DataFrame(rows) for rows in groups], ignore_index=True).add_prefix("x")
    return table.assign(label=np.repeat([f"g{k}" for k in range(len(groups))], [len(g) for g in groups]))
