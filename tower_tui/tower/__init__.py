"""The running tower: it journals each step of the rules, then carries out its effects."""
