import io
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import matplotlib.image
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.font_manager import FontProperties, findfont, get_font

from engine.clusters.settings import Clustering
from engine.output.pictures.canvas import DPI, _drawn, encode, render
from engine.output.pictures.dendrogram import dendrogram_picture, ward_tree
from engine.output.pictures.fonts import _installed, families_for
from engine.output.pictures.in_cells import HitCounts, Pies, WeightBars
from engine.output.pictures.ink import DARK, LIGHT
from engine.output.pictures.layers import CLUSTERS, SAMMON, column_key
from engine.output.pictures.maps import Highlights, Look, map_picture
from engine.output.pictures.marks import Surface
from engine.output.pictures.paths import Paths, _legs
from engine.output.pictures.row_names import RowNames
from engine.output.pictures.space import Box, Space
from engine.pipeline.members import Members
from engine.som.lattice import Lattice
from engine.som.settings import MapSize
from tests.samples import analysis_of, blobs, exported, towns, towns_analysis


def members_of(analysis):
    return Members(analysis, analysis.table.column("town"), analysis.table.column("year"))


@pytest.fixture(scope="module")
def members():
    return members_of(towns_analysis())


def marked(analysis, marks, key=CLUSTERS):
    return replace(map_picture(analysis, key)[0], look=Look(marks=marks))


def written(picture, size, scale=1):
    """Each text on the map with the box that it really takes, and the texts around the map."""
    with _drawn(picture, size, LIGHT, scale) as (figure, _):
        FigureCanvasAgg(figure).draw()
        boxes = [(text.get_text(), text.get_window_extent()) for text in figure.axes[-1].texts]
        return boxes, [text.get_text() for text in figure.texts]


@pytest.mark.parametrize(
    ("key", "size", "scale"),
    [(CLUSTERS, (250, 190), 1), (CLUSTERS, (700, 500), 1.5), (SAMMON, (500, 400), 1)],
)
@pytest.mark.parametrize("ending", ["", "ская автономная область (ЖЩ)"])
def test_names_never_overprint_or_leave_the_picture(key, size, scale, ending):
    frame = towns()
    members = members_of(towns_analysis(frame.assign(town=frame.town + ending)))
    boxes, _ = written(marked(members.analysis, RowNames(members, members.rows), key), size, scale)
    assert len(boxes) > 5
    # A text's box has some blank above and below its letters.
    inner = [box.expanded(1, 0.75) for _, box in boxes]
    assert not any(first.overlaps(second) for first, second in combinations(inner, 2))
    assert all(box.x0 >= 0 and box.x1 <= size[0] * scale and box.y1 <= size[1] * scale for box in inner)


@pytest.mark.parametrize("shift", [0, 1, 2, 3])
def test_the_line_to_a_name_never_crosses_another(shift):
    space = Space(Box(0, 0, 100, 100))
    space.take_line(np.array([10.0, 10.0]), np.array([90.0, 90.0]))
    assert not space._is_clear(np.array([11.0 + shift, 89.0]), np.array([89.0 + shift, 11.0]))


def test_no_cluster_number_stands_among_hit_counts(members):
    analysis = members.analysis
    assert written(map_picture(analysis, CLUSTERS)[0], (700, 500))[0]
    assert not written(marked(analysis, HitCounts(analysis)), (700, 500))[0]


def test_a_larger_map_shows_more_names_and_a_smaller_says_how_many(members):
    picture = marked(members.analysis, RowNames(members, members.last_rows))
    (few, caption), (every, whole_caption) = written(picture, (260, 200)), written(picture, (1100, 800))
    few, every = ({text.rstrip(",") for text, _ in boxes if not text.isdigit()} for boxes in (few, every))
    assert every == set(towns().town) and 3 < len(few) < 40
    assert f"2010 · {len(few)} of 60 names" in caption and "2010" in whole_caption


def test_each_name_belongs_to_its_rows_cell(members):
    rows = exported(members.analysis).query("year == 2005")
    names = RowNames(members, members.rows_at(members.periods[1]))
    assert {cell: set(own) for cell, own in names.by_cell.items()} == rows.groupby("cell").town.agg(
        set
    ).to_dict()


def test_a_path_goes_through_the_members_cells_and_is_labelled(members):
    paths = Paths(members, members.by_movement[1:2].tolist())
    (track,) = paths.tracks
    assert (
        track.cells.tolist()
        == exported(members.analysis).query("town == 'Acton'").sort_values("year").cell.tolist()
    )
    boxes, _ = written(marked(members.analysis, paths), (700, 500))
    assert {"Acton", "2000", "2005", "2010"} <= {text for text, _ in boxes}


def test_a_stay_in_one_cell_is_one_stop():
    frame = towns()
    frame.loc[frame.town == "Abton", ["x0", "x1"]] = 0.0
    members = members_of(towns_analysis(frame))
    (track,) = Paths(members, [members.names.texts(members.first_rows).index("Abton")]).tracks
    assert track.times == ("2000–2010",)


@pytest.mark.parametrize(
    ("end", "legs"),
    [
        (4, [[[0, 0], [-0.5, 0]], [[4.5, 0], [4, 0]]]),
        (15, [[[0, 0], [0, -0.5]], [[0, 3.5], [0, 3]]]),
        (6, [[[0, 0], [1, 1]]]),
    ],
)
def test_on_a_torus_a_path_takes_the_short_way_over_the_edge(end, legs):
    lattice = Lattice(5, 4, "rect", wrap=True)
    surface = Surface(None, LIGHT, lattice.positions, 1, lattice, None)
    assert np.array(_legs(lattice.positions[0], lattice.positions[end], surface)).tolist() == legs


def test_pies_count_each_cells_categories_and_pool_the_rarest():
    frame = blobs().assign(kind=[f"k{index % 12:02}" for index in range(240)])
    analysis = analysis_of(frame, "kind", map=MapSize(4, 3))
    pies, counts = Pies(analysis, analysis.target), pd.crosstab(analysis.placement.cells, frame.kind)
    assert [name for name, _ in pies.key] == [*counts.columns[:9], "others"]
    assert pies.counts[counts.index, :9].tolist() == counts.iloc[:, :9].to_numpy().tolist()
    assert pies.counts.sum(axis=1).tolist() == analysis.hits.tolist()


def test_a_bar_is_as_high_as_its_inputs_map_says(members):
    bars, values = WeightBars(members.analysis), map_picture(members.analysis, column_key("x1"))[1].values
    assert [name for name, _ in bars.key] == ["x0", "x1"]
    assert bars.heights[:, 1] == pytest.approx((values - values.min()) / np.ptp(values), abs=1e-4)


def test_hit_counts_are_in_the_cells_with_rows_and_turn_to_dots_when_small(members):
    analysis = members.analysis
    picture = marked(analysis, HitCounts(analysis), column_key("x0"))
    rendering = render(picture, (700, 600), LIGHT)
    darkest = [
        rendering.pixels[y - 5 : y + 5, x - 5 : x + 5, :3].max(axis=2).min()
        for x, y in rendering.cells.astype(int)
    ]
    assert (np.array(darkest) < 100).tolist() == (analysis.hits > 0).tolist()
    assert f"largest dot: {analysis.hits.max()} rows" in written(picture, (240, 130))[1]


@pytest.mark.parametrize("size", [(140, 112), (600, 140)])
@pytest.mark.parametrize("sides", [(2, 1), (1, 9)])
def test_everything_draws_on_the_smallest_maps(sides, size):
    members = members_of(towns_analysis(map=MapSize(*sides, wrap=sides == (2, 1))))
    analysis, nobody = members.analysis, members.rows[:0]
    for marks in (
        RowNames(members, members.rows),
        RowNames(members, nobody),
        Paths(members, [0, 1]),
        Paths(members, []),
        HitCounts(analysis),
        Pies(analysis, members.times),
        WeightBars(analysis),
    ):
        assert len(render(marked(analysis, marks), size, DARK).cells) == sides[0] * sides[1]
    assert render(dendrogram_picture(analysis), size, DARK).pixels.shape == (size[1], size[0], 4)


def test_a_saved_picture_has_the_pixels_of_the_one_on_screen(members):
    picture = replace(
        map_picture(members.analysis, column_key("x0"))[0],
        look=Look("turbo", RowNames(members, members.last_rows)),
        highlights=Highlights(frozenset([1, 2]), frozenset([3]), frozenset([4])),
    )
    saved = matplotlib.image.imread(io.BytesIO(encode(picture, (480, 384), "png", DPI, DARK)))
    assert np.array_equal((saved * 255).round(), render(picture, (480, 384), DARK).pixels)


def test_the_trees_heights_are_those_of_wards_method():
    from scipy.cluster.hierarchy import linkage

    points = np.random.default_rng(0).normal(size=(12, 3))
    tree = ward_tree(points, np.ones(12, int), np.array(list(combinations(range(12), 2))))
    assert tree.heights == pytest.approx(linkage(points, "ward")[:, 2])


def test_the_dendrograms_branches_hold_every_row_and_its_cut_gives_the_clusters():
    analysis = analysis_of(blobs(), "group", clustering=Clustering("ward", 4))
    with _drawn(dendrogram_picture(analysis), (500, 300), LIGHT) as (figure, _):
        (axes,) = figure.axes
        assert sum(int(label.get_text()) for label in axes.get_xticklabels()) == 240
        cut, branches = axes.lines[0].get_ydata()[0], axes.collections[0]
        lines = zip(branches.get_segments(), branches.get_colors(), strict=True)
        crossed = [
            matplotlib.colors.to_hex(colour) for line, colour in lines if line[0, 1] < cut < line[1, 1]
        ]
    assert sorted(crossed) == sorted(cluster.colour.lower() for cluster in analysis.model.clusters)


@pytest.mark.parametrize("name", ["北京市", "とうきょう", "दिल्ली"])
def test_a_name_gets_a_system_font_that_has_its_letters(name):
    def has(path, letter):
        # matplotlib still lists a font that has been removed.
        return Path(path).exists() and get_font(path).get_char_index(ord(letter)) > 0

    if not any(has(face.fname, name[0]) for face in _installed()):
        pytest.skip("The system has no font for this script.")
    paths = [findfont(FontProperties(family=[family])) for family in families_for(name)]
    assert all(any(has(path, letter) for path in paths) for letter in name)
