"""Steps that turn the table as it was read into the table to cluster."""
