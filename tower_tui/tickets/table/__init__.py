"""Finding, reading, proposing and writing a PLAN's split table."""
