"""The view in which a small network is shown one row at a time."""
