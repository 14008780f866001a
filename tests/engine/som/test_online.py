import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from engine.features.settings import ColumnChoice
from engine.pipeline.recipe import Network, Recipe
from engine.pipeline.run import analyse
from engine.som import kernels
from engine.som.settings import Stop, Training
from tests.samples import IRISES, PENGUINS, blobs, table_of

TABLES = {
    "a narrow cone": lambda: pd.read_csv(IRISES).iloc[:, :4],
    "one input far larger, and gaps": lambda: pd.read_csv(PENGUINS).select_dtypes("number").iloc[:, :4],
    "an empty middle": lambda: blobs((100, 100), 8).iloc[:, :8],
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize(("neurons", "epochs"), [(3, None), (6, None), (12, 2)])
def test_convex_combination_leaves_no_neuron_behind(name, neurons, epochs):
    frame = TABLES[name]()
    recipe = Recipe(
        columns=dict.fromkeys(frame.columns, ColumnChoice("input", "none")),
        unit_rows=True,
        network=Network("layer", neurons),
        training=Training("online", convex_combination=True),
        stop=Stop(epochs),
    )
    assert analyse(table_of(frame), recipe).model.hits.all()


def test_a_cached_kernel_follows_a_change_in_the_kernels_that_it_calls(tmp_path):
    (tmp_path / "caller.py").write_text(
        "from kernels import answer, compiled\n@compiled\ndef ask():\n    return answer()\n"
    )
    source, root = Path(kernels.__file__).read_text("utf-8"), Path(kernels.__file__).parents[2]
    script = f"import sys; sys.path.append({str(tmp_path)!r}); import caller; print(caller.ask())"
    for answer in ("1", "22"):
        (tmp_path / "kernels.py").write_text(
            f"{source}@compiled\ndef answer():\n    return {answer}\n", "utf-8"
        )
        assert subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True).strip() == answer
