format: 1
extends: line.yaml
user: |-
  {{ state | tojson }}
  Reply with one JSON object that has your move.
contract:
  move: {parameters: {type: object, properties: {move: {enum: [Pass, Bet, Kf7, g1h1, Rg7]}}}}
reply: {mode: schema, trace: null}
