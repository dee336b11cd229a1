"""The merge queue, breakpoint E, and what happens to a target afterwards."""
