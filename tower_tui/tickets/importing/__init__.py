"""Turns a plan in another format into a PLAN with tickets."""
