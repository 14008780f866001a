"""The Kohonen map: lattice, search, schedule, training and quality."""
