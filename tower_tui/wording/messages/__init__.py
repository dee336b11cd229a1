"""Errors, warnings and reasons that are raised below the screen, by subject. Call a phrase with its values."""
