"""Every check of an eval, of its samples and of a log. Each finds `Diagnostic`s, and none calls a model."""
