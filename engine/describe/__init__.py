"""The one place where facts about an analysis become sentences."""
