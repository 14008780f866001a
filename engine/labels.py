"""The words that stand for the recipe's values, in the wizard and in summaries."""

KINDS = {"number": "Number", "category": "Category", "date": "Date", "text": "Text", "empty": "Empty"}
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
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)",
    "cp1252": "Western (1252)",
    "cp866": "DOS Cyrillic (866)",
    "cp852": "DOS Latin 2 (852)",
    "koi8-r": "KOI8-R",
    "iso8859-2": "ISO Latin 2",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp1257": "Baltic (1257)",
    "mac-roman": "Mac Western",
    "gb18030": "Chinese (GB18030)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (949)",
}
SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"}
