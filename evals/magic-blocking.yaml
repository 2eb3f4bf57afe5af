# yaml-language-server: $schema=../schemas/eval.json
# Does a model that will not block lack information, or ability? See docs/studies.md.
format: 1
positions: [../positions/magic/needed-blocks.yaml]
arms: [../arms/magic/naive.yaml, ../arms/magic/informed.yaml]
models:
  - local/HuggingFaceTB/SmolLM2-360M-Instruct
samples: 4
sampling: {temperature: 0.8, max_tokens: 40}
# `watched` is not blocking, and `accuracy` is choosing one of the probe's answers.
measures:
  invented_stat_line:
    description: The reply cites a stat line, such as 2/2, that its prompt does not contain.
    is: >-
      text | findall('[0-9]+/[0-9]+') | reject('in', prompt | findall('[0-9]+/[0-9]+')) | list | length > 0
