"""Processes, threads, retries and finding programs. Knows nothing of tickets or PLANs."""
