"""The merge queue and breakpoint E."""
