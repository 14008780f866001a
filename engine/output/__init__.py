"""What leaves the program: exports, the project file, pictures and the report."""
