from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from engine.output.pictures.canvas import _drawn
from engine.output.pictures.ink import LIGHT
from engine.output.pictures.sweep import sweep_picture
from tests.samples import analysis_of


@pytest.mark.parametrize("width", [300, 640])
@pytest.mark.parametrize("size", [1e-3, 1e7, 1e12])
def test_what_ifs_labels_keep_apart_and_inside_at_any_size_of_number(size, width):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"sales": rng.uniform(0, size, 200), "region": rng.choice(list("abcdefghijklmnop"), 200)}
    )
    analysis = analysis_of(frame.assign(profit=frame.sales * 3.3, region="Region " + frame.region), "profit")
    for swept in analysis.model.network.coding.inputs:
        with _drawn(
            sweep_picture(analysis, {"sales": size / 2, "region": 0}, swept), (width, 300), LIGHT
        ) as drawn:
            figure, (axes,) = drawn[0], drawn[0].axes
            FigureCanvasAgg(figure).draw()
            across, down = (
                [text.get_window_extent() for text in axis.get_ticklabels()]
                for axis in (axes.xaxis, axes.yaxis)
            )
        assert across and len(down) > 1
        assert all(first.x1 <= second.x0 + 1 for first, second in pairwise(across))
        assert all(box.x0 >= 0 and box.x1 <= width and box.y0 >= 0 for box in across + down)
