# Written by `tabia accept`. Edit the candidate, and not this.
format: 1
model:
  model: local/ibm-granite/granite-4.0-350m
  sampling: {temperature: 0.0, max_tokens: 48}
