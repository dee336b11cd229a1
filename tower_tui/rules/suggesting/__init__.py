"""Breakpoint C: finding the work that a report suggests."""
