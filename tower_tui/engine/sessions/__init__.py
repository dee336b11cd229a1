"""What a dashboard or a headless run talks to."""
