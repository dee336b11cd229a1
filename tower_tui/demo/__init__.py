"""A sample project and its scripted worker."""
