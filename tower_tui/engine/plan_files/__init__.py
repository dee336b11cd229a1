"""Running a plan from its own file, ticking it, and running one PLAN after another."""
