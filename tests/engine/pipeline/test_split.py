from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from engine.clusters.settings import Clustering
from engine.core.errors import UserError
from engine.describe.names import cluster_names, with_names_kept
from engine.output.project_file import open_model, open_project, save_project, save_without_rows
from engine.pipeline.project import Project
from tests.samples import analysis_of, blobs, exported, same_partition, scored_frame, table_of

FORMAT_1 = Path(__file__).parents[1] / "output" / "projects" / "format-1.somw"


def four_blobs(seed=0):
    """Two far apart, and two that are nearer to each other."""
    frame = blobs((150, 100, 60, 30), inputs=4, seed=seed).drop(columns="x3")
    frame.loc[frame["group"] == "g3", "x2"] += 20
    return frame


def made_by(method):
    if method == "format 1":
        return open_project(FORMAT_1).analysis
    return analysis_of(four_blobs(), "group", clustering=Clustering(method, count=3))


@pytest.mark.parametrize("method", ["auto", "ward", "kmeans", "format 1"])
def test_the_others_stay_and_scoring_and_the_project_follow(method, tmp_path):
    before = made_by(method)
    after = before.split(2)
    assert after.edited and len(after.model.clusters) == 4
    assert after.model.clusters[:2] == before.model.clusters[:2]
    assert {cluster.id for cluster in after.model.clusters[2:]}.isdisjoint(
        c.id for c in before.model.clusters
    )
    assert len({cluster.colour for cluster in after.model.clusters}) == 4
    old, new = exported(before), exported(after)
    others, results = old["cluster"] < 3, ["cluster", "cluster_name", "cell", "flag"]
    assert new.loc[others, results].equals(old.loc[others, results])
    assert set(new.loc[~others, "cluster"]) == {3, 4}
    save_project(Project.of(after), tmp_path / "split.somw")
    assert exported(open_project(tmp_path / "split.somw").analysis).equals(new)
    assert scored_frame(open_model(tmp_path / "split.somw"), after.table)[results].equals(new[results])


@pytest.mark.parametrize("method", ["auto", "ward"])
def test_the_parts_are_the_hidden_groups_in_new_rows_too(method, tmp_path):
    before = made_by(method)
    after = before.with_edit(before.model.partition.noted(2, "Call them")).split(2)
    assert [(c.rows, c.note) for c in after.model.clusters[2:]] == [(60, "Call them"), (30, "Call them")]
    save_without_rows(after, tmp_path / "model.somw")
    for saved in (after, open_model(tmp_path / "model.somw")):
        rows = scored_frame(saved, table_of(four_blobs(seed=1)))
        assert same_partition(rows["cluster"], rows["group"])


def test_splits_and_merges_can_follow_one_another():
    analysis = made_by("auto").split(2)
    analysis = analysis.with_edit(analysis.model.partition.merged([0, 3])).split(0).split(1)
    assert max(analysis.membership.sizes) == 150 and len(analysis.model.clusters) == 5
    assert np.array_equal(scored_frame(analysis, analysis.table)["cluster"], analysis.membership.labels + 1)


def test_one_cell_cannot_be_split():
    analysis = made_by("auto")
    analysis = analysis.with_edit(analysis.model.partition.moved(analysis.placement.cells[:1], None))
    with pytest.raises(UserError, match="too few cells or different rows"):
        analysis.split(3)


def test_a_new_twin_changes_no_older_name():
    before = made_by("auto").model.partition
    twin = before.with_clusters([*before.clusters, replace(before.clusters[0], id=99)])
    assert cluster_names(twin)[0] != cluster_names(before)[0]
    kept = with_names_kept(before, twin)
    assert cluster_names(kept)[:3] == cluster_names(before) and len(set(cluster_names(kept))) == 4
    assert [cluster.name for cluster in kept.clusters[1:]] == ["", "", ""]
