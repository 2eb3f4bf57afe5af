format: 1
description: Does the agent still decide as it did when it was last accepted?
positions: [suite.yaml]
arms: [agent.yaml]
{% if captures %}
# The code names the model and its settings. This says how it is reached, and adds settings that the code leaves out.
{% else %}
# The candidate's model and settings. Where the provider takes `n`, `samples_per_request: 8` pays for a prompt once.
{% endif %}
{{ models }}{% if budget_usd %}
budget_usd: {{ budget_usd }}
{% endif %}
accepted: accepted/
decisions:
  reads: {{ reads | listed }} # every other tool acts
  wording: {{ wording | listed }} # arguments in free text, which are not compared
gates:
  - {name: same decisions, baseline: accepted, arm: agent, decisions: same}
