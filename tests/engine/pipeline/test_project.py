"""A project's analyses, their undo, and the clusters' identities."""

import pytest

from engine.clusters.settings import Clustering
from engine.pipeline.project import Project
from tests.samples import analysis_of, customers, names_of


@pytest.fixture(scope="module")
def analysis():
    return analysis_of(customers(), clustering=Clustering(count=3))


def renamed(project, name):
    edit = project.analysis.with_edit(project.analysis.model.partition.renamed(0, name))
    return project.with_changed(project.current.edited(edit))


def test_each_analysis_has_its_own_undo(analysis):
    project = renamed(renamed(Project.of(analysis), "First").with_new(analysis), "Second").showing(1)
    project = project.with_changed(project.current.undone())
    assert [names_of(kept.analysis)[0] for kept in project.analyses] == [names_of(analysis)[0], "Second"]
    assert names_of(project.current.redone().analysis)[0] == "First"
    assert not renamed(project, "Third").current.future


def test_only_analyses_and_their_names_count_as_changes(analysis):
    project = Project.of(analysis).with_new(analysis)
    edited = renamed(project, "Mine")
    assert project.showing(1).saves_like(project)
    assert edited.with_changed(edited.current.undone()).saves_like(project)
    assert not edited.saves_like(project) and not project.without(2).saves_like(project)
    assert project.without(2).current_id == 1


def test_a_cluster_keeps_its_identity_when_renumbered_and_none_is_used_twice(analysis):
    largest, second, third = (cluster.id for cluster in analysis.model.clusters)
    most_of_largest = (analysis.model.partition.of_cell == 0).nonzero()[0][3:]
    moved = analysis.with_edit(analysis.model.partition.moved(most_of_largest, 2))
    assert [cluster.id for cluster in moved.model.clusters] == [third, second, largest]
    merged = moved.with_edit(moved.model.partition.merged([0, 1, 2]))
    again = merged.reclustered(Clustering(count=3))
    assert not {cluster.id for cluster in again.model.clusters} & {largest, second, third}
