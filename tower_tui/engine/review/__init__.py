"""What became of a PLAN's tickets, for the review screen, `show`, `report` and the webhook's totals."""
