# yaml-language-server: $schema=../../schemas/arm.json
format: 1
description: The model writes its move in SAN, with no list of the legal ones.
system: You are playing chess. Play the strongest legal move.
user: |-
  The position in FEN: {{ state.fen }}
  You are {{ facts.side }}, and it is your turn.
  {{ parts.contract }}
parts:
  contract: >-
    Reply with one line, "Final Answer: X", where X is your move in standard algebraic notation, such as Nf3 or exd5.
reply: {mode: line}
