import io
import json
import pickle
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from engine.clusters.settings import Clustering
from engine.core.errors import UserError
from engine.core.progress import Cancelled
from engine.describe.names import description
from engine.describe.quality import stop_text
from engine.describe.verdict import verdict_text
from engine.output import project_file as project
from engine.output.project_file import SavedModel, open_model, open_project, save_project, save_without_rows
from engine.output.report import write_report
from engine.pipeline.project import Project
from engine.pipeline.run import analyse
from tests.samples import (
    analysis_of,
    customers,
    exported,
    names_of,
    recipe_with,
    scored_frame,
    table_of,
)

STORED = Path(__file__).parent / "projects"


@pytest.fixture(scope="module")
def analysis():
    found = analysis_of(customers(), "plan", clustering=Clustering(count=3))
    return found.with_edit(found.model.partition.renamed(1, "Скупые <b>").recoloured(0, "#123456"))


@pytest.fixture
def path(analysis, tmp_path):
    save_project(Project.of(analysis), tmp_path / "a.somw")
    return tmp_path / "a.somw"


def rewritten(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for each, data in members.items():
            archive.writestr(each, change(data) if each == name else data)
    return path


def test_a_project_reopens_with_its_edits(analysis, path):
    opened = open_project(path).analysis
    assert exported(opened).equals(exported(analysis))
    assert opened.model.clusters == analysis.model.clusters
    assert (opened.recipe, opened.outcome, opened.edited) == (analysis.recipe, analysis.outcome, True)
    five = Clustering("kmeans", 5)
    assert exported(opened.reclustered(five)).equals(exported(analysis.reclustered(five)))


def test_a_project_of_format_1_opens_whole_and_scores_as_it_did():
    opened, expected = (
        open_project(STORED / "format-1.somw"),
        pd.read_csv(STORED / "format-1.csv", na_filter=False),
    )
    scored = scored_frame(open_model(STORED / "format-1.somw"), opened.analysis.table)
    for rows in (exported(opened.analysis), scored):
        for name in ("id", "cluster", "cluster_name", "cell", "flag", "predicted_plan"):
            assert rows[name].tolist() == expected[name].tolist()
    assert "Savers" in set(expected.cluster_name)


def test_a_project_of_format_1_keeps_its_words_through_edits_and_a_new_save(tmp_path):
    opened = open_project(STORED / "format-1.somw")
    old = opened.analysis
    assert verdict_text(old) == "The rows fall into 3 natural groups."
    assert stop_text(old) == "The epoch limit was reached"
    assert description(old.model.clusters[1]).startswith(
        "Stands out by low spending (mean 14.1, overall 48.7)"
    )
    assert [cluster.colour for cluster in old.model.clusters] == ["#0072b2", "#e69f00", "#009e73"]
    save_project(opened, tmp_path / "again.somw")
    assert exported(open_project(tmp_path / "again.somw").analysis).equals(exported(old))
    assert "spending" in names_of(old.with_edit(old.model.partition.renamed(1, "")))[1]


def test_a_project_of_format_2_opens_whole_and_scores_as_it_did():
    """It has grouped order lines under a formula and a filter, with a split, and then a Ward map of them."""
    opened = open_project(STORED / "format-2.somw")
    expected = pd.read_csv(STORED / "format-2.csv", na_filter=False, dtype=str)
    assert [kept.name for kept in opened.analyses] == ["Split", "Ward"]
    for kept in opened.analyses:
        analysis, own = kept.analysis, expected[expected.analysis == kept.name]
        for rows in (exported(analysis), scored_frame(analysis, analysis.prepared.source)):
            shown = rows[["Customer", "cluster", "cluster_name", "cell", "flag"]].fillna(0).astype(str)
            assert shown.to_numpy().tolist() == own[shown.columns].to_numpy().tolist()
    regulars = next(each for each in opened.analyses[0].analysis.model.clusters if each.name == "Regulars")
    assert (regulars.colour, regulars.note) == ("#123456", "Позвонить в мае")


def test_a_project_keeps_every_analysis_and_scores_with_the_one_in_view(analysis, path):
    other = analyse(analysis.table, recipe_with(clustering=Clustering(count=2)))
    both = Project.of(analysis).with_new(other)
    save_project(both.with_changed(replace(both.current, name="Two")), path)
    opened = open_project(path)
    assert [(kept.id, kept.name) for kept in opened.analyses] == [(1, ""), (2, "Two")]
    assert exported(opened.showing(1).analysis).equals(exported(analysis))
    assert exported(opened.analysis).equals(exported(other))
    assert len(open_model(path).model.clusters) == 2


def test_a_project_without_rows_scores_and_holds_none(analysis, path):
    save_without_rows(analysis, path)
    opened = open_project(path)
    rows = scored_frame(opened, table_of(customers()))
    assert isinstance(opened, SavedModel)
    assert rows.cluster_name.equals(exported(analysis).cluster_name)
    with zipfile.ZipFile(path) as archive:
        assert not any(b"C0-00" in archive.read(name) for name in archive.namelist())


def test_a_model_and_a_report_give_no_rows_target_away(path):
    frame = customers().assign(salary=np.random.default_rng(0).normal(5000, 900, 300))
    assert not np.isin(analysis_of(frame, "salary").model.predictor.of_cell, frame.salary).any()
    named = analysis_of(frame, "id")
    save_without_rows(named, path)
    write_report(named, path.with_suffix(".html"))
    with zipfile.ZipFile(path) as archive:
        assert b"C0-00" not in archive.read("project.json") + path.with_suffix(".html").read_bytes()
    assert open_project(path).model.predictor is None


def test_a_newer_project_asks_for_an_update(path):
    rewritten(path, "project.json", lambda data: json.dumps({**json.loads(data), "format": 99, "map": 0}))
    with pytest.raises(UserError, match="newer SOM Wizard"):
        open_project(path)


def test_a_pickle_in_a_project_is_never_loaded(path, monkeypatch):
    buffer = io.BytesIO()
    np.save(buffer, np.array([{"a": 1}], object))
    rewritten(path, "1/weights.npy", lambda _: buffer.getvalue())
    monkeypatch.setattr(pickle, "load", pytest.fail)
    with pytest.raises(UserError, match="damaged"):
        open_project(path)


def test_a_project_past_the_size_limit_is_refused(path, monkeypatch):
    monkeypatch.setattr(project, "MAX_UNPACKED_PROJECT_BYTES", 1000)
    with pytest.raises(UserError, match="the limit is 1,000"):
        open_project(path)


def test_damage_gives_the_same_result_or_the_users_error(analysis, path):
    whole, expected, rng, refused = path.read_bytes(), exported(analysis), np.random.default_rng(0), 0
    for trial in range(150):
        damaged = bytearray(whole[: rng.integers(len(whole))] if trial % 5 == 0 else whole)
        # A zip's directory is at its end, and has no checksum.
        for place in rng.integers(1, 900 if trial % 2 else len(damaged), 3):
            damaged[-place % len(damaged)] = rng.integers(256)
        path.write_bytes(damaged)
        try:
            opened = open_project(path).analysis
        except UserError:
            refused += 1
        else:
            assert exported(opened).equals(expected)
    assert refused > 75


def test_a_cancelled_save_leaves_the_old_file_and_no_other(analysis, path):
    def cancel(done):
        raise Cancelled

    before = path.read_bytes()
    with pytest.raises(Cancelled):
        save_project(Project.of(analysis), path, progress=cancel)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_process_that_dies_while_saving_leaves_the_old_file(path):
    before = path.read_bytes()
    script = (
        "import os, sys, pathlib; from engine.output.project_file import *; path = pathlib.Path(sys.argv[1]);"
        "save_project(open_project(path), path, progress=lambda done: os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", script, path], cwd=Path(__file__).parents[3]).returncode == 9
    assert path.read_bytes() == before
