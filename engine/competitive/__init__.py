"""The rest of the Kohonen family: LVQ, MAXNET and the Hamming network."""
