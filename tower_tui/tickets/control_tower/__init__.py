"""The format of Control Tower's records."""
