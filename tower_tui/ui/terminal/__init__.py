"""The terminal itself: alerts, signals and standard input."""
