"""Sampling: what is wanted, what it may cost, and the ledger that keeps it."""
