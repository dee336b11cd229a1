"""What is particular to Claude Code, Codex and other worker programs."""
