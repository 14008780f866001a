import numpy as np
import pytest

from engine.tables.detect.sum_evidence import parts_of, weigh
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


@pytest.mark.parametrize(
    ("parts", "found"), [([[301, 23], [47, 410]], []), ([[30_001, 2_300], [4_703, 41_011]], [12])]
)
def test_an_unlabelled_sum_counts_only_past_the_margin(parts, found):
    """Among 23 rows, a sum must agree to 17 + log2(46) = 22.5 bits. These agree to 10.1 and to 23.4."""
    others = np.random.default_rng(0).integers(10**6, 10**7, (20, 2))
    assert totals_of([*others[:10], *parts, np.sum(parts, axis=0), *others[10:]]) == found


@pytest.mark.parametrize(("smaller", "found"), [(2_381, []), (2_503, [12])])
def test_the_margin_is_17_bits(smaller, found):
    """The two sums agree to 22.4 and 22.6 bits, either side of the 22.5 that 23 rows call for."""
    parts = np.array([[30_001, smaller], [smaller, 41_011]])
    others = np.random.default_rng(0).integers(10**6, 10**7, (20, 2))
    assert totals_of([*others[:10], *parts, parts.sum(axis=0), *others[10:]]) == found


def test_the_evidence_of_a_sum_is_that_of_all_but_its_largest_part():
    parts, total = np.array([[1000.0, 16], [256, 3000]]), np.array([1256.0, 3016])
    assert weigh(total, parts_of(parts, total), np.ones(2), labelled=False) == (8 + 4, 2, 1)


@pytest.mark.parametrize(
    "inserted",
    [
        {"of which:": None, "Okrug": 0.1, "Province without it": 0.7},
        {"в том числе": None, "округ": 0.3},
        {"z toho město": 0.4},
        {"в т.ч. округ": 0.2, "область без округа": 0.7},
    ],
)
@pytest.mark.parametrize("after", [2, 5])
def test_a_breakdown_of_one_part_hides_no_total(inserted, after):
    groups = districts(4, 6)
    rows, labels = [groups.sum(axis=(0, 1))], ["Country"]
    for number, group in enumerate(groups):
        rows.append(group.sum(axis=0))
        labels.append(f"District {number}")
        for index, part in enumerate(group):
            breakdown = inserted if number in (1, 3) and index == after else {}
            rows += [part, *((part * (share or np.nan)).round() for share in breakdown.values())]
            labels += [f"Province {number}{index}", *breakdown]
    assert [labels[row] for row in totals_of(rows, labels)] == [
        "Country",
        *(f"District {n}" for n in range(4)),
    ]


def rates(*labels):
    draw = np.random.default_rng(0)
    lines = (f"{label};{draw.uniform(1, 9):.2f};{draw.uniform(20, 70):.1f}\n" for label in labels)
    return read_pasted("name;rate;share\n" + "".join(lines))


TOWNS = ["Brno", "Cheb", "Most", "Zlín", "Písek", "Tábor"]


@pytest.mark.parametrize(
    ("labels", "found"),
    [
        ([*TOWNS, "Total"], [6]),
        (["Celkem", *TOWNS], [0]),
        ([*TOWNS[:3], "Итого по югу", *TOWNS[3:], "Итого по северу", "Всего"], [3, 7, 8]),
        (["Česká republika", "Kraj Vysočina", "Zlínský kraj", "Plzeňský kraj", "Praha"], [0]),
        (
            ["Россия", *(f"{name} {kind}" for name in "АБВ" for kind in ("федеральный округ", *"гдеж"))],
            [0, 1, 6, 11],
        ),
        (["Россия", "Чехия", "Польша", "Литва"], []),
        (["All Of Us", *TOWNS, "Total Recall", "Sum 41"], []),
    ],
)
def test_totals_of_rates_are_known_by_a_label_that_can_mean_nothing_else(labels, found):
    table = rates(*labels)
    assert np.flatnonzero(table.totals).tolist() == found
    assert len(table.source.notes) == (1 if found else 0)


def test_a_total_word_that_many_rows_have_is_a_value():
    assert not rates(*["muži", "ženy", "celkem"] * 6).totals.any()
