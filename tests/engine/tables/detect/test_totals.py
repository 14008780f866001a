import numpy as np
import pytest

from engine.tables.detect.totals import find_totals
from engine.tables.read import read_pasted
from engine.tables.table import category_column, number_column


def totals_of(rows, labels=None):
    rows = np.asarray(rows, dtype=float)
    columns = [number_column(f"x{index}", values.copy()) for index, values in enumerate(rows.T)]
    if labels:
        levels, codes = np.unique(labels, return_inverse=True)
        columns.insert(0, category_column("name", codes, levels.tolist()))
    return np.flatnonzero(find_totals(columns, np.arange(len(rows)) + 1, lambda: None)[0]).tolist()


def districts(count, size, seed=0):
    return np.random.default_rng(seed).integers(1_000, 90_000, (count, size, 4))


@pytest.mark.parametrize("above", [True, False])
def test_unlabelled_subtotals_and_their_total(above):
    groups = districts(3, 4)
    rows = np.vstack([groups.sum(axis=(0, 1)), *(np.vstack([group.sum(axis=0), group]) for group in groups)])
    assert totals_of(rows if above else rows[::-1]) == ([0, 1, 6, 11] if above else [4, 9, 14, 15])


def test_totals_with_rounding_gaps_and_a_rate_beside_them():
    parts = np.random.default_rng(1).uniform(100, 9000, (8, 6))
    parts[3, 1] = np.nan
    total = np.append(np.nansum(parts, axis=0)[:5], parts[:, 5].mean())
    assert totals_of(np.vstack([parts[:4], total, parts[4:]]).round(1)) == [4]


def test_a_total_whose_parts_are_not_together():
    regions = np.random.default_rng(0).integers(1_000, 90_000, (12, 40))
    rows = [regions[:4].sum(axis=0), *regions[:4], regions[[4, 5, 8, 10]].sum(axis=0), *regions[4:]]
    assert totals_of(rows) == [0, 5]


def test_subtotals_throughout_a_long_table():
    rows = np.vstack([np.vstack([group, group.sum(axis=0)]) for group in districts(450, 49)])
    assert totals_of(rows) == list(range(49, 22_500, 50))


def test_a_total_under_a_long_table_with_losses():
    rows = np.random.default_rng(0).normal(5, 100, (300_000, 4)).round(2)
    assert totals_of(np.vstack([rows, rows.sum(axis=0)])) == [300_000]


@pytest.mark.parametrize("label", ["Total", "ИТОГО:", "Celkem za kraj", ""])
def test_a_label_makes_small_counts_enough(label):
    table = read_pasted(f"name,n\na,1\nb,2\nc,4\n{label},7\n")
    assert table.totals.tolist() == [False, False, False, True]
    assert "row 5" in table.source.sentences[-1]


def test_a_label_in_a_column_of_numbers():
    assert read_pasted("id,n\n1,1\n2,2\n3,4\nTotal,7\n").totals.tolist() == [False, False, False, True]


def test_labelled_subtotals_and_their_total():
    labels = ["a", "b", "Subtotal", "c", "Subtotal", "Grand total"]
    assert totals_of([[1], [2], [3], [5], [5], [8]], labels) == [2, 4, 5]


def test_a_total_for_each_year_of_a_long_form_table():
    table = read_pasted(
        "city,year,n\na,2020,15\na,2021,26\nb,2020,31\nb,2021,42\nTotal,2020,46\nTotal,2021,68\n"
    )
    assert np.flatnonzero(table.totals).tolist() == [4, 5]


def test_statistics_count_as_totals_only_if_their_numbers_agree():
    text = "name,a,b\nx,10,2\ny,20,4\nz,61,9\n"
    assert read_pasted(text + "Average,30.33,5\nMax,61,9\n").totals.tolist() == [False] * 3 + [True] * 2
    assert not read_pasted(text + "Max,61,3\nAverage,25,5\n").totals.any()


def test_a_label_alone_is_not_enough_but_is_told():
    table = read_pasted("firm,sales\nShell,380\nBP,240\nTotal,200\nEni,130\n")
    assert not table.totals.any()
    assert "row 4" in table.source.sentences[0]


@pytest.mark.parametrize("seed", range(8))
def test_ordinary_rows_are_never_totals(seed):
    random = np.random.default_rng(seed)
    size = [6, 12, 50, 3000][seed % 4]
    prices = random.lognormal(5, 1, size).round(2)
    amounts = random.integers(1, 5, (size, 1))
    ledger = random.integers(1000, 99_999, (size, 4))
    tables = [
        random.integers(0, 2, (size, 12)),
        random.poisson(1.5, (size, 5)),
        random.integers(0, 100, (size, 2)),
        random.integers(1, 9, (size, 3)) * 50_000,
        random.lognormal(5, 3, (size, 1)).round(),
        random.lognormal(5, 2, (size, 3)).round(),
        np.column_stack([prices, prices * 0.21, prices * 1.21]).round(2),
        amounts * random.uniform(10, 500, (3, 4)).round(2)[random.integers(0, 3, size)],
        np.outer(np.arange(1, size + 1), [10, 250, 3.7, 1000]),
        np.vstack([ledger[0], ledger[0], ledger[1], -ledger[1], ledger[2:]]),
        np.full((size, 3), 1e308),
        2.0 ** np.arange(30)[:, None],
    ]
    assert [totals_of(rows) for rows in tables] == [[]] * len(tables)
    assert totals_of(random.poisson(1, (400, 1)), random.choice(["all", "some", "few"], 400).tolist()) == []
