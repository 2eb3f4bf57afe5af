# Written by `tabia accept`. Edit the candidate, and not this.
format: 1
model:
  model: local/ibm-granite/granite-4.0-350m
  sampling: {max_tokens: 48, temperature: 0.0}
