"""The main window, the job runner and the result views."""
