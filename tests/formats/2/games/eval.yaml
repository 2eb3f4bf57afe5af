format: 1
positions: [chess.yaml, kuhn.yaml]
arms: [line.yaml, forced.yaml]
models:
  - {name: counted, model: local/HuggingFaceTB/SmolLM2-135M-Instruct}
  - {name: weighed, model: local/HuggingFaceTB/SmolLM2-135M-Instruct, probabilities: true}
samples: 2
sampling: {temperature: 0.8, max_tokens: 24}
ledger: ledger.jsonl
measures:
  loss: {value: option.facts.loss, range: [0, 2000], unit: cp, otherwise: 2000, better: lower}
headline: loss
compare: all
