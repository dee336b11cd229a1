"""Running the project's tests, and reading their results test by test."""
