"""Next month's file is seldom saved as last month's was."""

import json

import numpy as np
import pandas as pd
import pytest

from tests.samples import customers

RNG = np.random.default_rng(0)
NUMBERS = customers().dropna().reset_index(drop=True).drop(columns="plan")


@pytest.fixture
def cells(somwizard, tmp_path):
    """Train on one text and score another; gives both exports' cells, and the notes."""

    def run(before, now, *options, encoding="utf-8"):
        first, second, project = tmp_path / "first.csv", tmp_path / "second.csv", tmp_path / "p.somw"
        first.write_text(before, encoding)
        assert somwizard("cluster", first, "-o", tmp_path / "a.csv", "--save", project, *options)[0] == 0
        if now is None:
            second = tmp_path / "a.csv"
        else:
            second.write_text(now, encoding)
        status, text, error = somwizard("score", project, second, "-o", tmp_path / "b.parquet", "--json")
        assert status == 0, error
        trained = pd.read_csv(tmp_path / "a.csv", sep=None, engine="python").cell.tolist()
        scored = pd.read_parquet(tmp_path / "b.parquet").filter(regex=r"^cell(_2)?$").iloc[:, -1].tolist()
        return trained, scored, " ".join(json.loads(text)["notes"])

    return run


def text(frame, **dialect):
    return frame.to_csv(index=False, lineterminator="\n", **dialect)


def test_the_users_decimal_mark_is_remembered_for_the_same_dialect(cells):
    same = text(
        pd.DataFrame({name: [f"{n:,}" for n in RNG.integers(1000, 99999, 80)] for name in "ab"}), sep=";"
    )
    trained, scored, _ = cells(same, same, "--decimal", ".")
    assert scored == trained


def test_the_users_encoding_is_remembered_for_the_same_dialect(cells):
    same = text(NUMBERS.rename(columns={"income": "доход"}))
    trained, scored, _ = cells(same, same, "--encoding", "koi8-r", encoding="koi8-r")
    assert scored == trained


def test_another_dialect_is_guessed_afresh(cells):
    trained, scored, _ = cells(text(NUMBERS), text(NUMBERS, sep=";", decimal=","), "--separator", ",")
    assert scored == trained


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("bare_unit", [1, 100])
def test_a_percent_sign_may_come_or_go(cells, order, bare_unit):
    whole = NUMBERS.spending.round()
    bare, signed = (
        NUMBERS.assign(spending=whole / bare_unit),
        NUMBERS.assign(spending=whole.map("{:g}%".format)),
    )
    trained, scored, _ = cells(*[text(bare), text(signed)][::order])
    assert scored == trained


@pytest.mark.parametrize("factor", [0.001, 1000])
def test_another_unit_is_named(cells, factor):
    _, _, notes = cells(text(NUMBERS), text(NUMBERS.assign(spending=NUMBERS.spending * factor)))
    assert "“spending” runs from" in notes and "income" not in notes


@pytest.mark.parametrize(
    ("before", "now"),
    [
        (["01", "02", "x"], ["1", "2.0", "x"]),
        (["0.5", "2.5", "x"], ["0,5", "2.50", "X"]),
        (["TRUE", "FALSE", "FALSE"], ["ИСТИНА", "0", "no"]),
    ],
)
def test_a_respelt_category_is_the_same_category(cells, before, now):
    picks = RNG.integers(3, size=len(NUMBERS))
    trained, scored, notes = cells(
        *(text(NUMBERS.assign(kind=np.array(each)[picks])) for each in (before, now))
    )
    assert scored == trained and "unseen" not in notes


def test_namibia_is_a_country_in_a_single_row(cells):
    frame = NUMBERS.assign(country=np.resize(["NA", "CZ", "DE"], len(NUMBERS)))
    trained, scored, notes = cells(text(frame), text(frame[:1]))
    assert scored == trained[:1] and "no usable value" not in notes


def test_the_programs_own_export_is_scored(cells):
    frame = NUMBERS.assign(kind=np.resize(["@home", "+web"], len(NUMBERS))).rename(
        columns={"income": "+/- x"}
    )
    trained, scored, notes = cells(text(frame), None)
    assert scored == trained and "the new one is “cluster_2”" in notes


def test_the_model_settles_the_header_of_a_single_row(cells):
    years = pd.DataFrame(
        {
            "who": [f"Q{n}" for n in range(60)],
            **{y: RNG.normal(2000, 90, 60).round() for y in (2021, 2022, 2023)},
        }
    )
    trained, scored, _ = cells(text(years), text(years[["who", 2023, 2021, 2022]][:1]))
    assert scored == trained[:1]
    trained, scored, _ = cells(text(NUMBERS, header=False), text(NUMBERS[:1], header=False))
    assert scored == trained[:1]
