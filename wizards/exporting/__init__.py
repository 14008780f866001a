"""The export wizard: what is written, and where."""
