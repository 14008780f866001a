import numpy as np
import pytest

from engine.clusters.settings import Clustering
from engine.compare.analyses import Crossing, cross, with_names_of
from engine.competitive.settings import Lvq
from engine.core.errors import UserError
from engine.describe.comparing.analyses import (
    analysis_title,
    crossing_grid,
    crossing_text,
    setting_differences,
    with_analysis_name,
)
from engine.features.settings import ColumnChoice
from engine.pipeline.project import Project
from engine.pipeline.recipe import Recipe
from engine.pipeline.run import analyse
from engine.som.settings import Stop
from tests.samples import analysis_of, blobs, table_of


@pytest.fixture(scope="module")
def pair():
    """Clusters of 120, 80 and 40 rows; then the two smaller ones together, seen by x0 alone."""
    table, info = table_of(blobs()), ColumnChoice("info")
    first = analyse(table, Recipe(columns={"group": info}, clustering=Clustering(count=3)))
    columns = {"group": info, "x1": info, "x2": info, "x0": ColumnChoice(weight=2)}
    return first, analyse(table, Recipe(columns=columns, clustering=Clustering(count=2), seed=7))


def test_the_cross_table_and_its_matches(pair):
    first, second = pair
    crossing = cross(first, second)
    large = int(second.membership.labels[0])
    assert crossing.shared[:, [large, 1 - large]].tolist() == [[120, 0], [0, 80], [0, 40]]
    assert crossing.matches == [(0, large), (1, 1 - large)]
    assert (
        crossing_text(crossing)
        == "2 pairs of clusters match, and hold 83% of the rows that both analyses place."
    )
    grid = crossing_grid(crossing, *Project.of(first).with_new(second).analyses)
    assert [line[2 - large] for line in grid[1:]] == ["–", "80", "40"]
    assert grid[0] == ["Analysis 1", "In 1", "In 2", "Match in “Analysis 2”"]
    assert [line[-1][0] for line in grid[1:]] == [str(1 + large), str(2 - large), "–"]


def test_half_is_no_match():
    assert Crossing(np.array([[50, 50, 0], [0, 10, 0], [9, 9, 0]])).matches == []


def test_only_the_settings_that_differ_are_listed(pair):
    differences = setting_differences(*pair)
    assert differences[:2] == [
        ("Role of “x1” and “x2”", "Input", "Information"),
        ("Weight of “x0”", "1", "2"),
    ]
    assert differences[-1] == ("Seed", "1", "7") and "Table" not in [line[0] for line in differences]
    assert setting_differences(pair[0], pair[0]) == []


def test_a_stop_condition_and_a_fine_setting_are_differences_too():
    first = analysis_of(blobs(), "group", lvq=Lvq())
    second = analysis_of(blobs(), "group", lvq=Lvq(window=0), stop=Stop(movement=100))
    differences = {name: values for name, *values in setting_differences(first, second)}
    assert list(differences) == ["LVQ window", "Training ended"]
    assert differences["LVQ window"] == ["0.3", "0"]
    assert differences["Training ended"][1] == "The weights moved by no more than 100, after 1 epoch."


def test_names_and_colours_go_to_the_matches_and_take_nothing_away(pair):
    source = pair[0].model.partition.renamed(0, "Big").renamed(1, "Middle").renamed(2, "Small")
    ours = pair[1].model.partition
    carried = with_names_of(source, ours, [(0, 1), (1, 0)])
    assert [(c.name, c.colour) for c in carried.clusters] == [
        ("Middle", source.clusters[1].colour),
        ("Big", source.clusters[0].colour),
    ]
    assert [c.id for c in carried.clusters] == [c.id for c in ours.clusters]
    named = with_names_of(source, ours.renamed(0, "Big"), [(0, 1), (1, 0)])
    assert [c.name for c in named.clusters] == ["Big", ""]


def test_no_two_analyses_have_one_name(pair):
    project = with_analysis_name(Project.of(pair[0]).with_new(pair[1]), " By  x0 ")
    assert [analysis_title(kept) for kept in project.analyses] == [
        "Analysis 1 (3 clusters)",
        "By x0 (2 clusters)",
    ]
    with pytest.raises(UserError, match="already named “Analysis 1”"):
        with_analysis_name(project, "Analysis 1")
