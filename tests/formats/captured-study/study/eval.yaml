format: 1
description: Does the agent still decide as it did when it was last accepted?
positions: [suite.yaml]
arms: [agent.yaml]
# The code names the model and its settings. This says how it is reached, and adds settings that the code leaves out.
models:
  - model: local/ibm-granite/granite-4.0-350m
    sampling: {max_tokens: 4096}
accepted: accepted/
decisions:
  reads: ["get_order"] # every other tool acts
  wording: [] # arguments in free text, which are not compared
gates:
  - {name: same decisions, baseline: accepted, arm: agent, decisions: same}
ledger: ledger.jsonl
