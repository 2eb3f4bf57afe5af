"""Searches: for the words or pieces that made a change, and for the positions at which a model errs."""
