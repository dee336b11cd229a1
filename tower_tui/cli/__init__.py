"""The `tower-tui` command."""
