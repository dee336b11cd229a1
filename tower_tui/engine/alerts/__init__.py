"""Telling an operator who is away, and taking their answers from a phone."""
