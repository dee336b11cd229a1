"""What is kept in `.tower/`: the journal, the inbox and the lock. See docs/storage.md."""
