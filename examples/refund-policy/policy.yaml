format: 1
description: Which of six edits to a policy moves the chance of a wrong refund?
positions: [suite.yaml]
arms: [released.yaml, proposed.yaml]
models:
  - {model: local/HuggingFaceTB/SmolLM2-360M-Instruct, probabilities: true}
samples: 1
sampling: {temperature: 1, max_tokens: 30}
gates:
  - {baseline: released, arm: proposed, label: target, max: 0.02}
