format: 1
game: openspiel:kuhn_poker
probe: blunder
positions:
  - id: m0003-turn-2
    label: target
    state:
      player: 1
      observation: "111"
      information_state: 1p
      moves: [Pass, Bet]
    hidden:
      history: [0, 1, 0]
      recorded:
        action: {type: move, move: Bet}
      solution:
        solver: an equilibrium by CFR+, 2800 iterations
        estimate: false
        threshold: 0.04
        best: Pass
        losses: {Pass: 0, Bet: 0.299}
    source: {file: 0003.json, match: 0003-bf2677a2, turn: 2, fingerprint: d53e859b8d0e}
  - id: m0017-turn-3
    label: control
    state:
      player: 0
      observation: "112"
      information_state: 1pb
      moves: [Pass, Bet]
    hidden:
      history: [1, 2, 0, 1]
      recorded:
        action: {type: move, move: Pass}
      solution:
        solver: an equilibrium by CFR+, 2800 iterations
        estimate: false
        threshold: 0.04
        best: Pass
        losses: {Pass: 0, Bet: 0}
    source: {file: 0017.json, match: 0017-e3fc256f, turn: 3, fingerprint: 24421208bd62}

# `tabia extract` reads these lines: to add no position twice, and to replace no edited file.
# extracted: d53e859b8d0e 24421208bd62
