format: 1
user: |-
  {{ state | tojson }}
  Legal moves: {{ options | map(attribute='name') | join(', ') }}
  Reply with one line: "Move:" and then a legal move.
reply: {mode: line, prefix: "Move:"}
