"""The words that stand for the recipe's values, in the wizard and in summaries."""

ROLES = {"input": "Input", "target": "Target", "info": "Information", "unused": "Unused"}
SCALINGS = {"zscore": "Z-score", "range": "0 to 1", "log": "Log", "robust": "Robust", "none": "None"}
SPLITS = {
    "random": "At random",
    "ordered": "In order (the last rows)",
    "stratified": "Stratified by the target",
}
NETWORKS = {
    "map": "Kohonen map",
    "layer": "Winner-only layer",
    "maxnet": "MAXNET layer",
    "hamming": "Hamming network",
}
SHAPES = {"hex": "Hexagonal", "rect": "Rectangular"}
MODES = {"batch": "Batch", "online": "Online"}
STARTS = {"pca": "Principal components", "rows": "Training rows", "random": "Random"}
NEIGHBOURHOODS = {"gaussian": "Gaussian", "step": "Step"}
METHODS = {"auto": "Automatic", "ward": "Ward", "kmeans": "k-means", "threshold": "By threshold"}
METRICS = {"euclidean": "Euclidean", "hamming": "Hamming"}
LVQ_RULES = {"lvq1": "LVQ1", "lvq2": "LVQ2", "lvq3": "LVQ3"}
