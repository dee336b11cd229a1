"""What is particular to each agent, and to other worker programs."""
