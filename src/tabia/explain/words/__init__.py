"""Which words made a change: `tabia ablate --words` and `tabia run --explain`."""
