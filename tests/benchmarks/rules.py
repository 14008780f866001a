"""How often the rules give a row its own cluster, beside scikit-learn's tree.

python -m tests.benchmarks.rules FOLDER
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from engine.describe.rules import rules_of
from engine.features.coding import Coder
from engine.pipeline.recipe import Recipe
from engine.pipeline.run import analyse
from engine.tables.read import read_table


def tree_agreement(analysis):
    """Depth 4 and four leaves a cluster, with any thresholds."""
    rows = np.flatnonzero(analysis.membership.labels >= 0)
    features = Coder(analysis.model.network.coding, analysis.table).features(rows).T
    labels = analysis.membership.labels[rows]
    tree = DecisionTreeClassifier(max_depth=4, max_leaf_nodes=4 * analysis.membership.count, random_state=0)
    return tree.fit(features, labels).score(features, labels)


def main(folder):
    print("| Table | Clusters | Rules | Agreement | scikit-learn's tree |\n|---|---|---|---|---|")
    shares = []
    for path in sorted(Path(folder).glob("*.csv")):
        analysis = analyse(read_table(path), Recipe())
        rules = rules_of(analysis)
        shares.append((rules.agreement, tree_agreement(analysis)))
        count = sum(len(found.rules) for found in rules.clusters)
        print(
            f"| {path.stem} | {len(rules.clusters)} | {count} | {shares[-1][0]:.1%} | {shares[-1][1]:.1%} |"
        )
    print("| Mean | | | {:.1%} | {:.1%} |".format(*np.mean(shares, axis=0)))


if __name__ == "__main__":
    main(sys.argv[1])
