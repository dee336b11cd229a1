"""What makes a split table valid."""
