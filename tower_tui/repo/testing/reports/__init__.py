"""One reader for each format in which test runners report."""
