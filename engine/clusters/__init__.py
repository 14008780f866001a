"""From cells to clusters, and what the clusters mean."""
