"""Reading the sheets of workbooks."""
