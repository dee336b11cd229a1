"""What the tower decides. Nothing here does I/O or reads a clock."""
