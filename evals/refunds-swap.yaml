# yaml-language-server: $schema=../schemas/eval.json
format: 1
description: May the help desk swap its 1.7B model for a 3B one?
positions: [../positions/refunds/thirty-days.yaml]
arms: [../arms/refunds/plain.yaml]
models:
  - {name: 1.7B, model: local/HuggingFaceTB/SmolLM2-1.7B-Instruct, probabilities: true}
  - {name: 3B, model: local/HuggingFaceTB/SmolLM3-3B, probabilities: true}
samples: 1
sampling: {temperature: 1, max_tokens: 40}
ledger: ../reports/refunds/ledger.jsonl # shares the study's samples
gates:
  - {name: late refunds, arm: plain, baseline_model: 1.7B, model: 3B, label: target, max: 0.05}
  - {name: due refunds, arm: plain, baseline_model: 1.7B, model: 3B, label: control, min: -0.05}
