"""Measures, the score that each gives a sample, and those scores summed by cell."""
