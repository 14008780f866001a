"""From a table to a matrix, and back to the original units."""
