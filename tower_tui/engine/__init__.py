"""The running tower: it gathers facts, journals each step of the rules, and carries out the effects."""
