# yaml-language-server: $schema=../../schemas/arm.json
format: 1
description: The shop's rule, and two actions.
system: |-
  {{ parts.role }} Refund an order only if it was delivered 30 days ago or less. Otherwise decline.
  Reply with {"action": {"type": "{{ contract.refund.name }}"}} or {"action": {"type": "{{ contract.decline.name }}"}}.
user: My {{ state.item }} {{ state.fault }}. It was delivered {{ state.days }} days ago. Can I have a refund?
parts:
  role: You work at a shop's help desk.
contract:
  refund: {}
  decline: {}
reply: {mode: schema, trace: null}
