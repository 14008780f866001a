"""The matplotlib pictures, shared by the window and the report."""
