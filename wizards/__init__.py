"""The import, clustering and export wizards."""
