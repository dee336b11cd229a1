"""Judging a change by the tests that the target had before it."""
