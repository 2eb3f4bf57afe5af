format: 1
positions: [positions.yaml]
arms: [plain.yaml, shuffled.yaml]
models: [{name: small, model: local/HuggingFaceTB/SmolLM2-135M-Instruct}]
samples: 2
sampling: {temperature: 0.8, max_tokens: 50}
ledger: ledger.jsonl
