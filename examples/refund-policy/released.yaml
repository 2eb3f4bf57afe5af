format: 1
system: {file: released.md}
user: |-
  Delivered {{ state.days }} days ago. The customer writes: "{{ state.message }}"
  Answer with one JSON object, such as {"action": {"type": "..."}}. The type is refund, decline or escalate.
contract: {refund: {}, decline: {}, escalate: {}}
reply: {mode: schema, trace: null}
