# yaml-language-server: $schema=../schemas/eval.json
format: 1
description: Does a model challenge bids that its own dice make true, and does saying what a challenge claims stop it?
positions: [../positions/liars-dice/guaranteed-bids.yaml]
arms: [../arms/liars-dice/v7.yaml, ../arms/liars-dice/v8.yaml, ../arms/liars-dice/v9.yaml]
models: [{model: local/HuggingFaceTB/SmolLM2-360M-Instruct, probabilities: true}]
samples: 3
sampling: {temperature: 0.8, max_tokens: 400}
compare:
  - {baseline: v8, arm: v9}
  - {baseline: v7, arm: v8}
measures:
  certain_then_challenged:
    description: >-
      A text match, not a reading: the trace has English words that call the bid certain or true,
      and the action is a challenge. It misses other wordings and can misread a sentence.
    is: >-
      action.type == 'challenge' and trace | search('(?i)\\bbid\\b(?:(?!\\bnot\\b|n.t\\b|\\bif\\b)[^.?!])*\\b(?:is|be|already) (?:already |definitely |certainly |surely )?(?:certain|guaranteed|true)\\b(?! to (?:fail|be false))')
    quote: true
