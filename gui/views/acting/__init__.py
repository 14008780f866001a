"""Acting on a result: its rules, the kept analyses and their comparison, and who moved."""
