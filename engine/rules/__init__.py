"""Short rules that tell the clusters apart, and the same as SQL and as a spreadsheet formula."""
