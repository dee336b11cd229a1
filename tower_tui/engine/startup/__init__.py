"""What must be settled before a run starts."""
