"""Finding, reading, replacing and watching record files."""
