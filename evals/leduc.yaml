# yaml-language-server: $schema=../schemas/eval.json
format: 1
description: Does a model lose more chips at Leduc poker when it names its move, or when it picks a number?
positions: [../positions/leduc/blunders.yaml]
arms: [../arms/leduc/named.yaml, ../arms/leduc/numbered.yaml]
models: [local/HuggingFaceTB/SmolLM2-360M-Instruct]
samples: 4
sampling: {temperature: 0.8, max_tokens: 32}
measures:
  regret:
    description: What the move loses against an equilibrium. No legal move counts as the worst move in the game.
    value: option.facts.loss
    range: [0, 22]
    unit: chips
    otherwise: 22
  regret_if_legal:
    description: The same, of legal moves alone.
    value: option.facts.loss
    range: [0, 22]
    unit: chips
  regret_at_random:
    description: What a random legal move loses, in the positions of those same moves.
    value: options | sum(attribute='facts.loss') / options | length
    range: [0, 22]
    unit: chips
headline: regret
