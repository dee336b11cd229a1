"""`--planner`: the agent reads a plan once, and the tower checks and keeps what it proposes."""
