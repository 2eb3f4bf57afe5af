format: 1
description: Does the agent still do what it did in the log?
positions: [suite.yaml]
arms: [logged.yaml, agent.yaml]
models:
{% if model %}
  # Where the provider takes `n`, add `samples_per_request: 8` to pay for a prompt once in 8 samples.
  - model: {{ model | quoted }}
{% else %}
  # A small model that runs on this machine, and rambles at a higher temperature. Put yours in place of this line.
  - {model: local/HuggingFaceTB/SmolLM2-360M-Instruct, sampling: {temperature: 0, max_tokens: 200}}
{% endif %}
# Add your agent's own settings, such as its temperature. A model that thinks first needs more tokens.
sampling: {max_tokens: {{ max_tokens }}}
# The baseline gets its samples once; each later edit pays only for its own.
samples: {min: {{ samples.min }}, max: {{ samples.max }}, baseline: {{ samples.baseline }}}
{% if budget_usd %}
budget_usd: {{ budget_usd }}
{% endif %}
headline: as_recorded
# `min` is how far agreement with the log may fall: -0.1 is ten points. Agreeing with a log is not being right,
# so label targets and controls in suite.yaml next, and gate those too.
gates:
{% for gate in gates %}
  - {name: {{ gate.name }}, baseline: {{ gate.baseline }}, arm: {{ gate.arm }}, measure: {{ gate.measure }}, min: {{ gate.min }}{{ ", each: true" if gate.each else "" }}}
{% endfor %}
