# yaml-language-server: $schema=../schemas/eval.json
format: 1
description: May the candidate replace v9?
positions: [../positions/liars-dice/guaranteed-bids.yaml]
arms:
  # In a repository, compare with main instead: {name: released, file: ../arms/liars-dice/candidate.yaml, git: origin/main}
  - {name: released, file: ../arms/liars-dice/v9.yaml}
  - ../arms/liars-dice/candidate.yaml
models: [{model: local/HuggingFaceTB/SmolLM2-360M-Instruct, probabilities: true}]
samples: {min: 8, max: 64}
sampling: {temperature: 0.8, max_tokens: 400}
ledger: ../reports/liars-dice/ledger.jsonl # shares the study's samples of v9
gates:
  # This small model makes many illegal bids. For a capable one, remove max_unusable.
  - {name: no more errors, baseline: released, arm: candidate, label: target, max: 0.15, max_unusable: 0.35}
  - {name: controls hold, baseline: released, arm: candidate, label: control, min: -0.15, max: 0.15, max_unusable: 0.35}
