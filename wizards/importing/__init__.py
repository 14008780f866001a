"""The import wizard: how a file is read."""
