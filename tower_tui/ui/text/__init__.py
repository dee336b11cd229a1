"""Laying out and sanitising text."""
