"""Carries out effects on workers, tickets and git."""
