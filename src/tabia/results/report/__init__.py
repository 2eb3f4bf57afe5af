"""The result of `run`, `report` and `analyze`: rates, changes, gates and findings."""
