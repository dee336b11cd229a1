"""Control Tower's files: reading them, editing them in place and watching them."""
