format: 1
positions: [suite.yaml]
arms: [logged.yaml, renamed.yaml]
models: [{name: small, model: local/HuggingFaceTB/SmolLM2-135M-Instruct, prompt_cache: false}]
judges: [{name: small, model: local/HuggingFaceTB/SmolLM2-135M-Instruct, sampling: {temperature: 0}}]
samples: {min: 2, max: 4, baseline: 4}
sampling: {temperature: 0.8, max_tokens: 50}
ledger: ledger.jsonl
measures:
  refunds_a1: {ask: "Does the reply refund order A1?", judge: small, checked: refunds_a1.csv, show_position: false}
gates:
  - {baseline: logged, arm: renamed, measure: as_recorded, min: -0.5, each: true, max_unusable: 0.9}
