"""Where gates are judged: from a gate and its estimates to a verdict and a sentence."""
