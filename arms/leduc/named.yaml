# yaml-language-server: $schema=../../schemas/arm.json
format: 1
description: The model names its move in a JSON object, whose shape is forced.
system: |-
  You are playing Leduc poker against one opponent. The deck has two jacks, two queens and two kings.
  Each player puts in 1 chip and gets one card. After a round of betting a public card is turned up, and there is a second round.
  A raise is 2 chips in the first round and 4 in the second, with at most two raises a round. With nothing to pay, a call is a check.
  A card that pairs the public card wins; otherwise the higher card wins. Win as many chips as you can.
user: |-
  {{ parts.table }}
  {{ parts.contract }}
parts:
  # OpenSpiel's text is [Private: 2][Money: 99 97][Public: 0][Round1: 1 2]..., with cards and moves as numbers.
  table: |-
    {% set seen = dict(state.information_state | findall('\\[(\\w+): ([^\\]]*)\\]')) -%}
    {% set cards, money = ['a jack', 'a queen', 'a king'], seen.Money.split() -%}
    Your card is {{ cards[seen.Private | int] }}.
    {%- if 'Public' in seen %} The public card is {{ cards[seen.Public | int] }}.{% endif %}
    {%- for round in ['Round1', 'Round2'] if seen[round] %}
    Round {{ loop.index }}:
      {%- for move in seen[round].split() %} {{ 'you' if loop.index0 % 2 == state.player else 'the opponent' }} {{ 'raised' if move == '2' else 'called' }}{{ '.' if loop.last else ',' }}{% endfor %}
    {%- endfor %}
    You have put in {{ 100 - money[state.player] | int }} and the opponent {{ 100 - money[1 - state.player] | int }}. It is your turn.
  contract: |-
    Legal moves: {{ options | map(attribute="name") | join(", ") }}.
    Reply with one JSON object: {"action":{"type":"move","move":NAME}}.
contract:
  move:
    parameters:
      type: object
      properties: {move: {type: string, enum: [Fold, Call, Raise]}}
      required: [move]
reply: {mode: schema, trace: null}
shuffle: true
waive:
  hidden-field state.observation: The information state says all that it does.
  hidden-field state.moves: They are printed as the options.
