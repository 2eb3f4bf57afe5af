format: 1
system: |
  You play Texas hold'em against one opponent. The last card has been dealt, and your opponent has bet.
  Your hand is the best five of your two cards and the five on the board. From best to worst, the hands are:
  A straight flush: five cards of one suit, in a row.
  Four of a kind: four cards of one rank.
  A full house: three cards of one rank, and two of another.
  A flush: five cards of one suit.
  A straight: five cards in a row.
  Three of a kind: three cards of one rank.
  Two pairs: two cards of one rank, and two of another.
  A pair: two cards of one rank.
  A high card: none of these.
  If you fold, your opponent takes the pot. If you call, you pay the bet, and the better hand takes the pot.
  Reply with one JSON object.
user: |
  {{ state | tojson }}
  {% for option in options %}{{ option.name }}
  {% endfor %}
contract: {fold: {}, call: {}}
reply: {mode: schema, trace: why, trace_length: 40}
