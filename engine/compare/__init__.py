"""Two sets of clusters side by side: two analyses of one table, or one model on an old and a new table."""
