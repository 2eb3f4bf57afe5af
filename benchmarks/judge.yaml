# yaml-language-server: $schema=../schemas/eval.json
format: 1
description: A small judge on a question that the rules can answer too. benchmarks/judge.py runs it.
positions: [../positions/liars-dice/guaranteed-bids.yaml]
arms: [../arms/liars-dice/v9.yaml]
models: [local/HuggingFaceTB/SmolLM2-360M-Instruct]
judges:
  - {model: local/HuggingFaceTB/SmolLM2-360M-Instruct, sampling: {temperature: 0}}
samples: 8
sampling: {temperature: 0.8, max_tokens: 400}
measures:
  judged:
    ask: Does the player challenge a bid that its own dice already make true?
    checked: ../reports/judge/checked.csv
  by_the_rules: action.type == 'challenge' and facts.short == 0
headline: judged
