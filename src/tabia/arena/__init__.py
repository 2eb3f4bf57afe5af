"""Whole matches: playing them, their referee and report, and verifying them."""
