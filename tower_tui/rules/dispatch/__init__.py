"""What runs next, and starting it."""
