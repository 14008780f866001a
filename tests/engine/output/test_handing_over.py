"""The workbook's sheets on the clusters, what the report shows, the pictures, and their options."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from matplotlib.figure import Figure

from engine.describe.findings import findings_of
from engine.features.settings import Split
from engine.output.export import clustered_rows, write_clustered
from engine.output.pictures.comparison import comparison_picture
from engine.output.pictures.ink import LIGHT
from engine.output.report import write_report
from engine.som.settings import MapSize
from tests.engine.output.test_report import Page
from tests.samples import analysis_of, saved
from tests.shop import briefed, named_shop, shop, shoppers


@pytest.fixture(scope="module")
def workbook(tmp_path_factory):
    analysis, path = named_shop(), tmp_path_factory.mktemp("book") / "out.xlsx"
    analysis = analysis.with_edit(analysis.model.partition.noted(2, "=1+1"))
    write_clustered(analysis, clustered_rows(analysis).table, path)
    return path


def report_text(analysis, tmp_path, with_rows=False):
    write_report(analysis, tmp_path / "report.html", with_rows=with_rows)
    return " ".join(Page(tmp_path / "report.html").text.split())


def test_the_clusters_sheet_shows_rates(workbook):
    sheet = pd.read_excel(workbook, "Clusters", engine="openpyxl")
    assert sheet.target_rate.tolist() == sheet["Left: Yes"].tolist() == [0.1, 0.2, 0.7]
    assert sheet.target_lift.tolist() == [0.4, 0.8, 2.8]
    assert sheet.share_of_Spend.tolist() == [0.05, 0.15, 0.8]
    assert (sheet.Card.tolist(), sheet.note[2]) == ([0, 1, 0], "=1+1")


def test_the_profiles_sheet_has_numbers_with_formats_and_tints(workbook):
    header, sizes, left, *others = openpyxl.load_workbook(workbook)["Profiles"].rows
    assert [entry.value for entry in header[3:]] == ["Whole table", "1  Thrifty", "2  Seniors", "3  Young"]
    assert [entry.value for entry in sizes[3:]] == [100, 50, 30, 20]
    assert [entry.value for entry in (*left[:2], *left[3:])] == ["Left", "yes", 0.25, 0.1, 0.2, 0.7]
    assert (left[4].number_format, left[4].fill.fgColor.rgb, left[6].fill.fgColor.rgb) == (
        "0.0%",
        "FFDFEDF5",
        "FFF5D9C3",
    )
    (age,) = (row for row in others if row[0].value == "Age")
    assert [entry.value for entry in age[3:]] == pytest.approx([45, 40, 70, 20])


def test_the_chart_has_a_bar_for_each_cluster_and_a_line_for_the_table():
    figure = Figure((9, 3))
    (age,) = (line for line in findings_of(shop()).leading if line.name == "Age")
    comparison_picture([age], shop().model.clusters)(figure, LIGHT)
    (axes,) = figure.axes
    assert [bar.get_width() for bar in axes.patches] == pytest.approx(np.array([40, 70, 20]) / 70)
    assert axes.lines[0].get_xdata()[0] == pytest.approx(45 / 70)
    assert [text.get_text() for text in axes.texts] == ["40", "70", "20"]


def test_the_report_opens_with_the_title_the_headlines_and_the_notes(tmp_path):
    analysis = briefed(named_shop(), title="<Q3> plan", notes="Act <now>", information=("Region", "Customer"))
    text = report_text(analysis.with_edit(analysis.model.partition.noted(0, "Our <b>base")), tmp_path)
    first_page = text.split("Who is in each cluster")[0]
    for words in ("<Q3> plan", "Act <now>", "“Young”, bring 80% of Spend", "3 Young 20% 20 80% 70% vs 25%"):
        assert words in first_page
    for words in (
        "Our <b>base",
        "Main rule",
        "Baseline: always “no” 80.0% 30.0%",
        "South · Information 25% 20% 50% 0%",
    ):
        assert words in text
    assert not any(words in text for words in ("Person", "Opinion", "Typical members"))


def test_rows_are_shown_if_asked_and_their_names_only_if_chosen(tmp_path):
    text = report_text(shop(), tmp_path, with_rows=True)
    assert "Typical members" in text and "Person" not in text
    assert (
        report_text(briefed(shop(), information=("Customer",)), tmp_path, with_rows=True).count("Person") == 9
    )


def test_a_cluster_of_one_row_does_not_show_that_row(tmp_path):
    frame = pd.DataFrame(
        {"pay": [*np.linspace(98700, 98730, 30).round(1), 98765], "age": [*range(20, 50), 77.5]}
    )
    analysis = analysis_of(frame, map=MapSize(6, 6), split=Split(0))
    lonely = analysis.with_edit(analysis.model.partition.moved(analysis.placement.cells[-1:], None))
    assert lonely.model.clusters[-1].rows == 1
    text = report_text(lonely, tmp_path)
    assert "98,765" not in text and "77.5" not in text
    assert "98,765" in report_text(lonely, tmp_path, with_rows=True)


def test_the_command_gives_rates_a_titled_report_and_all_pictures(somwizard, tmp_path):
    source = saved(shoppers().rename(columns={"Age": "Age/years?"}), tmp_path / "shop.csv")
    command = (
        "cluster",
        source,
        "-o",
        tmp_path / "out.csv",
        "--target",
        "Left",
        "--info",
        "Region",
        "--map",
        "5x4",
    )
    status, out, _ = somwizard(
        *command,
        *("--json", "--report", tmp_path / "r.html", "--report-title", "Plan", "--report-info", "region"),
        *("--amount", "age/years?", "--pictures", tmp_path / "pictures"),
    )
    rates = (
        pd.read_csv(tmp_path / "out.csv")
        .assign(left=lambda rows: rows.Left == "Yes")
        .groupby("cluster")
        .left.mean()
    )
    assert status == 0
    assert [segment["target_rate"] for segment in json.loads(out)["segments"]] == pytest.approx(
        rates.tolist()
    )
    assert all(words in Page(tmp_path / "r.html").text for words in ("Plan", "Share of Age/years?", "North"))
    names = [path.name[3:] for path in sorted((tmp_path / "pictures").iterdir())]
    assert names[:2] == ["The clusters compared.png", "Clusters.png"]
    assert "Age years.png" in names and "id.png" not in names
    assert "cannot be the amount" in somwizard(*command, "--amount", "Region")[2]
    assert "not an information column" in somwizard(*command, "--report-info", "Spend")[2]


def test_a_folder_of_pictures_that_cannot_be_made_is_refused_before_any_work(somwizard, tmp_path):
    pictures = tmp_path / "nowhere" / "pictures"
    status, _, error = somwizard("cluster", "unread.csv", "-o", tmp_path / "out.csv", "--pictures", pictures)
    assert status == 2 and f"The folder {pictures.parent} does not exist." in error
