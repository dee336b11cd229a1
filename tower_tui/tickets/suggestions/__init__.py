"""Finds the lines of a report that raise breakpoint C."""
