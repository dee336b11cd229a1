"""Runs a PLAN of Markdown tickets through coding agents."""

__version__ = "0.1.0"
