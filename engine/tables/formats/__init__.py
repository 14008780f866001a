"""Each file format: from its bytes to a grid, and from a table back to its bytes."""
