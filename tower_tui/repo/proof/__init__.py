"""Running the tests that prove a merge, and finding whose fault it is if they fail."""
