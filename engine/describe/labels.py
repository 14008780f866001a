"""The words that stand for the recipe's values, in the wizard and in summaries."""

from engine.core.translation import later, later_in

ROLES = {
    "input": later("Input"),
    "target": later("Target"),
    "info": later("Information"),
    "unused": later("Unused"),
}
SCALINGS = {
    "auto": later("Automatic"),
    "zscore": later("Z-score"),
    "range": later("0 to 1"),
    "log": later("Log"),
    "robust": later("Robust"),
    "none": later("None"),
}
SPLITS = {
    "random": later("At random"),
    "ordered": later("In order (the last rows)"),
    "stratified": later("Stratified by the target"),
}
NETWORKS = {
    "map": later("Kohonen map"),
    "layer": later("Winner-only layer"),
    "maxnet": later("MAXNET layer"),
    "hamming": later("Hamming network"),
}
SHAPES = {"hex": later("Hexagonal"), "rect": later("Rectangular")}
MODES = {"batch": later("Batch"), "online": later("Online")}
STARTS = {"pca": later("Principal components"), "rows": later("Training rows"), "random": later("Random")}
NEIGHBOURHOODS = {"gaussian": later("Gaussian"), "step": later_in("neighbourhood", "Step")}
METHODS = {
    "auto": later("Automatic"),
    "ward": later("Ward"),
    "kmeans": later("k-means"),
    "threshold": later("By threshold"),
}
METRICS = {"euclidean": later("Euclidean"), "hamming": later("Hamming")}
LVQ_RULES = {"lvq1": later("LVQ1"), "lvq2": later("LVQ2"), "lvq3": later("LVQ3")}
