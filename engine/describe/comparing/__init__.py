"""Comparisons in words: of two analyses, and of a scored table with the one that was trained on."""
