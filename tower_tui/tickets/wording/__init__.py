"""Everything that the tower writes into tickets, in Control Tower's Chinese and in English."""
