"""Following a worker from its launch to the intake of its ticket."""
