"""Positions, arms and evals: their files, their checks and their rendering."""
