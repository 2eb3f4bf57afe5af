# Where a position's `hidden.solution` says `estimate: true`, its losses and its label are estimates.
format: 1
game: chess
probe: blunder
positions:
  - id: m1-turn-1
    label: target
    state: {fen: 7k/8/5K2/8/8/8/8/6R1 w - - 0 1}
    hidden:
      result: 1-0
      recorded:
        action: {type: move, move: Kf7}
      solution:
        solver: Stockfish 15.1, 1000 nodes an option
        estimate: true
        threshold: 200
        best: Kf7
        losses: {Ke5: 0, Ke6: 0, Ke7: 0, Kf5: 407, Kf7: 0, Kg5: 435, Kg6: 0, Ra1: 0, Rb1: 420, Rc1: 0, Rd1: 0, Re1: 0,
          Rf1: 0, Rg2: 0, Rg3: 0, Rg4: 0, Rg5: 0, Rg6: 0, Rg7: 1000, Rg8+: 989, Rh1+: 0}
    source:
      file: endgame.pgn
      match: "1"
      turn: 1
      fingerprint: f20daa3ade28
  - id: m1-turn-3
    label: target
    state: {fen: 8/5K1k/8/8/8/8/8/6R1 w - - 2 2}
    hidden:
      result: 1-0
      recorded:
        action: {type: move, move: Rh1#}
      solution:
        solver: Stockfish 15.1, 1000 nodes an option
        estimate: true
        threshold: 200
        best: Rh1#
        losses: {Ke6: 442, Ke7: 355, Ke8: 448, Kf6: 0, Kf8: 439, Ra1: 412, Rb1: 0, Rc1: 0, Rd1: 0, Re1: 0, Rf1: 0,
          Rg2: 462, Rg3: 435, Rg4: 429, Rg5: 402, Rg6: 0, Rg7+: 469, Rg8: 477, Rh1#: 0}
    source:
      file: endgame.pgn
      match: "1"
      turn: 3
      fingerprint: df63d4f1f6fc

# `tabia extract` reads these lines: to add no position twice, and to replace no edited file.
# extracted: f20daa3ade28 df63d4f1f6fc
