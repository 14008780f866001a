"""Read, type and write spreadsheets."""
