"""Made-up raw tables that need preparing: order lines, and a survey in words."""

import numpy as np
import pandas as pd

AGREEMENT = ("Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree")


def order_lines(customers=150, seed=0):
    """Customer n is loyal, occasional or lapsed as n % 3 is 0, 1 or 2."""
    rng, lines = np.random.default_rng(seed), []
    for customer in range(customers):
        orders, spend, idle = ((14, 60, 2), (4, 15, 30), (2, 150, 250))[customer % 3]
        last = idle + rng.integers(0, 10)
        for order in range(orders + rng.integers(0, 2)):
            day = pd.Timestamp("2024-12-31") - pd.Timedelta(days=last + 7 * order)
            for category in rng.choice(["Tea", "Cake", "Pots"], 2, replace=False):
                amount = round(spend * rng.lognormal(0, 0.2), 2)
                city = ("Brno", "Praha")[customer % 2]
                lines.append((f"A{customer}-{order}", day, f"C{customer:04}", city, category, amount))
    frame = pd.DataFrame(lines, columns=["Invoice", "Day", "Customer", "City", "Category", "Sum"])
    return frame.assign(Pieces=rng.integers(1, 6, len(frame)))


def survey(rows=300, seed=0):
    """The answers as numbers from 1 to 5 with a few gaps, and the same in words."""
    rng = np.random.default_rng(seed)
    means = np.array([[4.6, 4.4, 1.5, 2], [1.5, 2, 4.5, 2], [3, 1.5, 2, 4.6]])[np.arange(rows) % 3]
    points = np.clip(np.round(means + rng.normal(0, 0.6, means.shape)), 1, 5)
    points[rng.random(points.shape) < 0.03] = np.nan
    numbers = pd.DataFrame(
        points, columns=["Price matters", "I wait for sales", "Brands matter", "I buy online"]
    )
    return numbers, numbers.map(lambda point: "Don't know" if np.isnan(point) else AGREEMENT[int(point) - 1])
