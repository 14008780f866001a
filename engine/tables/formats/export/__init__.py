"""Writing text files and workbooks."""
