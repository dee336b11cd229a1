"""Making a worktree behave as the checkout does, on its own code, and running commands in it."""
