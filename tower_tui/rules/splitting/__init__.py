"""The split table: its rows, their tickets and dependencies, and the proposal."""
