"""Where the table lies in a grid: its header, its region and its totals."""
