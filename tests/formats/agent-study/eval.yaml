format: 1
description: Does the agent still decide as it did when it was last accepted?
positions: [suite.yaml]
arms: [agent.yaml]
# The candidate's model and settings. Where the provider takes `n`, `samples_per_request: 8` pays for a prompt once.
models:
  - model: local/ibm-granite/granite-4.0-350m
    sampling: {temperature: 0.0, max_tokens: 48}
accepted: accepted/
decisions:
  reads: ["get_order"] # every other tool acts
  wording: [] # arguments in free text, which are not compared
gates:
  - {name: same decisions, baseline: accepted, arm: agent, decisions: same}
ledger: ledger.jsonl
