"""Formulas as a spreadsheet user writes them, worked out a column at a time and never run as code."""
