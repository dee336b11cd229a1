"""Making, inspecting and removing worktrees."""
