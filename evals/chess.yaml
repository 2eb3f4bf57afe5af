# yaml-language-server: $schema=../schemas/eval.json
format: 1
description: Does a model play better chess in SAN, in UCI, or from a numbered list?
positions: [../positions/chess/blunders.yaml]
arms: [../arms/chess/san.yaml, ../arms/chess/uci.yaml, ../arms/chess/numbered.yaml]
models: [local/HuggingFaceTB/SmolLM2-360M-Instruct]
samples: 2
sampling: {temperature: 0.8, max_tokens: 32}
compare:
  - {baseline: san, arm: uci}
  - {baseline: san, arm: numbered}
measures:
  loss:
    description: What the move loses by the engine's estimate. No legal move counts as the most that one can.
    value: option.facts.loss
    range: [0, 2000]
    unit: cp
    otherwise: 2000
  loss_if_legal:
    description: The same, of legal moves alone.
    value: option.facts.loss
    range: [0, 2000]
    unit: cp
  loss_at_random:
    description: What a random legal move loses, in the positions of those same moves.
    value: options | sum(attribute='facts.loss') / options | length
    range: [0, 2000]
    unit: cp
headline: loss
