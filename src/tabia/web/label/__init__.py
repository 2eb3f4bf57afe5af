"""`tabia label`: the only pages that write. They have an app of their own, so that `tabia serve` stays read-only."""
