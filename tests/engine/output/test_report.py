from html.parser import HTMLParser

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from engine.clusters.settings import Clustering
from engine.features.settings import ColumnChoice
from engine.output.pictures.canvas import encode, render, save_picture
from engine.output.pictures.colours import cell_colours
from engine.output.pictures.ink import DARK, LIGHT
from engine.output.pictures.layers import CLUSTERS, HITS, Layer, column_key, layer_of, layer_titles
from engine.output.pictures.maps import map_picture
from engine.output.report import write_report
from engine.pipeline.recipe import Network, Recipe
from engine.pipeline.run import analyse
from engine.som.settings import MapSize
from tests.samples import analysis_of, blobs, customers, exported, table_of

MARKUP = "<script>alert(1)</script> $a_$b"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def analysis():
    frame = customers().rename(columns={"spending": MARKUP}).replace({"gold": "<i>gold"})
    found = analysis_of(frame, "plan", clustering=Clustering(count=3), map=MapSize(8, 6))
    return found.with_edit(found.model.partition.renamed(0, "<b>Ours</b>"))


def test_the_report_stands_alone_and_keeps_text_as_text(analysis, tmp_path):
    write_report(analysis, tmp_path / "report.html")
    page = Page(tmp_path / "report.html")
    assert "script" not in page.tags
    assert all(text in page.text for text in (MARKUP, "<b>Ours</b>", "<i>gold", "Silhouette", "Seed"))
    assert len(page.addresses) >= 6
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    assert "C0-00" not in page.text


def test_a_network_without_a_lattice_has_a_report_without_maps(tmp_path):
    write_report(analysis_of(customers(), network=Network("layer", 3)), tmp_path / "report.html")
    page = Page(tmp_path / "report.html")
    assert page.tags.count("img") == 1 and "Maps" not in page.text and "Dead neurons" in page.text


def test_every_layer_draws_with_a_place_for_each_cell(analysis):
    for key in layer_titles(analysis):
        rendering = render(map_picture(analysis, key)[0], (240, 220), DARK)
        assert rendering.cells.shape == (48, 2)
        assert (rendering.cells > 0).all() and (rendering.cells < (240, 220)).all()


def test_a_picture_saves_in_three_formats_with_dollar_signs_as_they_are(analysis, tmp_path):
    picture = map_picture(analysis, column_key(MARKUP))[0]
    for suffix, start in (("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")):
        save_picture(picture, (300, 300), tmp_path / f"map.{suffix}")
        assert (tmp_path / f"map.{suffix}").read_bytes().startswith(start)
    assert b"$a_$b" in encode(picture, (600, 300), "svg")


@pytest.mark.parametrize("shape", ["hex", "rect"])
def test_the_picture_and_the_export_agree_on_where_each_cell_is(shape):
    analysis = analysis_of(blobs(), "group", map=MapSize(3, 5, shape))
    picture, layer = map_picture(analysis, HITS)
    rendering, rows = render(picture, (300, 400), LIGHT), exported(analysis)
    x, y = rendering.cells.round().astype(int).T
    assert rendering.pixels[y, x] / 255 == pytest.approx(cell_colours(layer, LIGHT), abs=0.01)
    assert np.nan_to_num(layer.values).tolist() == [(rows.cell == cell).sum() for cell in range(15)]
    assert x[2] > x[0] and y[12] > y[0]


def test_a_cluster_has_its_own_colour_on_the_map(analysis):
    colours, partition = cell_colours(layer_of(analysis, CLUSTERS), LIGHT), analysis.model.partition
    assert colours[:, :3].tolist() == [
        list(to_rgb(partition.clusters[each].colour)) for each in partition.of_cell
    ]


def test_a_constant_input_is_one_flat_colour():
    recipe = Recipe(columns={"same": ColumnChoice("input")})
    layer = layer_of(analyse(table_of(blobs().assign(same=7.5)), recipe), column_key("same"))
    assert len(np.unique(cell_colours(layer, LIGHT), axis=0)) == 1
    assert layer.text(0) == "7.5"


def test_one_extreme_cell_does_not_flatten_the_colours():
    assert Layer("", np.append(np.linspace(0, 1, 99), 1e6)).limits == (0, 1)
