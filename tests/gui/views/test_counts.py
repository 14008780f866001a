"""Choosing the number of clusters, the mark on a shaky one, and the settings that change after training."""

import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.clusters.verdict import FIRM
from engine.core.formatting import share_text
from tests.driver import click, press, settle, type_in, wait_until
from tests.samples import saved


@pytest.fixture
def counts(trained):
    trained.open_tab("How many")
    return trained.results.counts


def click_count(counts, count):
    place = counts.view.visualRect(counts.model.index(count - 2, 0)).center()
    QTest.mouseClick(counts.view.viewport(), Qt.MouseButton.LeftButton, pos=place)


def in_view(counts):
    return [line.count for line in counts.model.lines if line.in_view]


def test_a_click_adopts_a_count_with_the_figures_that_its_line_promised(trained, counts):
    network, lines = trained.analysis.model.network, counts.model.lines
    assert [line.count for line in lines] == list(range(2, 11)) and in_view(counts) == [3]
    assert lines[1].texts[0] == "3 · suggested · natural groups"
    click_count(counts, 5)
    settle()
    clusters, line = trained.analysis.model.clusters, counts.model.lines[3]
    assert trained.analysis.model.network is network and in_view(counts) == [5]
    assert trained.results.clusters.count.value() == len(clusters) == 5
    assert sorted((stretch.colour, stretch.stated_share) for stretch in line.stretches) == sorted(
        (cluster.colour, cluster.rows / 300) for cluster in clusters
    )
    assessment = trained.document.assessment
    assert lines[3].texts[1].startswith(share_text(np.mean(assessment.stability)))
    assert lines[3].texts[3] == share_text(assessment.explained_variance)
    trained.act("Undo")
    assert in_view(counts) == [3]


def test_the_bands_lead_each_clusters_rows_into_the_next_count(counts):
    for upper, lower in zip(counts.model.lines, counts.model.lines[1:], strict=False):
        for line, end in ((upper, "source"), (lower, "goal")):
            for stretch in line.stretches:
                middles = [(getattr(flow, end) + flow.share / 2, flow.share) for flow in lower.flows]
                within = [share for middle, share in middles if 0 < middle - stretch.start < stretch.share]
                assert sum(within) == pytest.approx(stretch.share, abs=0.02)


def test_the_keyboard_adopts_a_count_and_the_suggested_one_is_automatic(trained, counts):
    trained.window.activateWindow()
    counts.view.setFocus()
    wait_until(counts.view.hasFocus)
    for count, asked in ((4, 4), (3, None)):
        counts.view.setCurrentIndex(counts.model.index(count - 2, 0))
        QTest.keyClick(counts.view, Qt.Key.Key_Return)
        settle()
        assert (in_view(counts), trained.analysis.recipe.clustering.count) == ([count], asked)


def test_a_count_asks_before_it_replaces_names(trained, counts):
    trained.rename(0, "Mine")
    click_count(counts, 4)
    trained.answer("Cancel")
    assert in_view(counts) == [3] and trained.analysis.model.clusters[0].name == "Mine"
    click_count(counts, 4)
    trained.answer("Replace")
    assert in_view(counts) == [4]


def test_significance_and_thresholds_change_with_no_training(trained, counts):
    network, settings = trained.analysis.model.network, counts.settings

    def enter(field, text):
        type_in(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        settle(0.3)

    assert not settings.output_threshold.isVisible()
    enter(settings.significance, "0,001")
    assert trained.analysis.recipe.clustering.significance == 0.001
    trained.results.clusters.method.set_value("threshold")
    settle(0.3)
    assert not counts.view.isVisible() and not settings.significance.isVisible()
    assert len(trained.analysis.model.clusters) > 1
    settings.merge_threshold.tick.set_value(True)
    enter(settings.merge_threshold.field, "50")
    assert len(trained.analysis.model.clusters) == 1
    click(counts.compare_button)
    settle()
    assert in_view(counts) == [3] and trained.analysis.model.network is network


def test_a_released_project_gets_its_counts_at_a_click(app):
    app.window.opening.open_path(Path(__file__).parents[2] / "engine/output/projects/format-1.somw")
    settle()
    app.open_tab("How many")
    counts = app.results.counts
    click(counts.compare_button)
    if app.dialogs():
        app.answer("Replace")
    settle()
    assert in_view(counts) == [len(app.analysis.model.clusters)]


@pytest.mark.parametrize("method", ["auto", "kmeans"])
def test_the_list_marks_the_shaky_clusters_and_no_others(app, tmp_path, method):
    cloud = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 5)).round(3), columns=list("abcde"))
    app.load(saved(cloud, tmp_path / "cloud.csv"))
    app.fix_count(8)
    app.page.method.set_value(method)
    app.run()
    items = app.results.clusters.list
    marked = ["shaky" in items.item(position).text() for position in range(8)]
    assert any(marked) and marked == [stability < FIRM for stability in app.document.assessment.stability]


def test_slow_clustering_shows_progress_and_can_be_called_off(trained):
    before, progress, go_on = trained.analysis, trained.results.clusters.progress, threading.Event()

    def slowly(analysis, report):
        report(0.0)
        while not go_on.wait(0.02):
            report(0.5)
        return analysis.split(0, progress=report)

    assert "shaky" not in trained.results.clusters.list.item(0).text() and not progress.isVisible()
    trained.document._derive(slowly)
    try:
        wait_until(lambda: progress.isVisible() and progress.bar.value() == 500)
        press(progress, "Cancel")
    finally:
        go_on.set()
    settle()
    assert trained.analysis is before and not progress.isVisible()
