"""From logs to positions: making a suite, adding to it and labelling it."""
