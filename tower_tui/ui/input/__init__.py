"""Keys, commands, and telling typed reports from key presses."""
