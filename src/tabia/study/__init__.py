"""Running an eval: its `Study`, and the commands that run it, report on it and plan it."""
