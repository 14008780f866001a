"""What the commands print to help choose the count and the columns."""

import json

import numpy as np
import pandas as pd

from tests.samples import customers, saved


def test_every_count_is_listed_and_a_shaky_cluster_is_marked(somwizard, tmp_path):
    cloud = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 5)).round(3), columns=list("abcde"))
    command = ("cluster", saved(cloud, tmp_path / "in.csv"), "-o", tmp_path / "out.csv", "--clusters", 8)
    result, lines = json.loads(somwizard(*command, "--json")[1]), somwizard(*command)[1].splitlines()
    counts = {facts["clusters"]: facts for facts in result["counts"]}
    shaky = [segment["stability"] < 0.7 for segment in result["segments"]]
    assert list(counts) == list(range(2, 11)) and counts[8]["shaky"] == sum(shaky) > 0
    top = next(number for number, line in enumerate(lines) if line.startswith("cluster ")) + 1
    assert [line.endswith("shaky") for line in lines[top : top + 8]] == shaky
    assert [int(line.split()[0]) for line in lines[top + 10 : top + 19]] == list(counts)


def test_an_outcome_and_repeats_are_noted_until_they_have_other_roles(somwizard, tmp_path):
    frame = customers().assign(Churn=[0, 1, 0] * 100, yearly=lambda rows: 12 * rows.spending)
    path = saved(frame, tmp_path / "in.csv")
    for command in (("inspect", path), ("cluster", path, "-o", tmp_path / "out.csv")):
        printed = somwizard(*command)[1]
        assert "“Churn” looks like an outcome" in printed and "“spending” and “yearly”" in printed
        printed = somwizard(*command, "--target", "Churn", "--info", "yearly")[1]
        assert "looks like" not in printed and "nearly repeat" not in printed
