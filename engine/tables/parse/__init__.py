"""What the entries mean: numbers, dates, gaps, and the kind of each column."""
