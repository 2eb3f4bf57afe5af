# yaml-language-server: $schema=../../schemas/positions.json
format: 1
game: openspiel:leduc_poker(suit_isomorphism=true)
probe: blunder
positions:
  - id: m0081-turn-8
    label: target
    state:
      player: 1
      observation: '[Observer: 1][Private: 0][Round 2][Player: 1][Pot: 22][Money: 87 91][Public: 1][Ante: 13 9]'
      information_state: '[Observer: 1][Private: 0][Round 2][Player: 1][Pot: 22][Money: 87 91][Public: 1][Round1:
        1 2 2 1][Round2: 1 2 2]'
      moves: [Fold, Call]
    hidden:
      history: [0, 0, 1, 2, 2, 1, 1, 1, 2, 2]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Fold
        losses: {Fold: 0, Call: 2.919}
    source: {file: 0081.json, match: 0081-6cc397c4, turn: 8, fingerprint: ac30c697e9eb}
  - id: m0017-turn-5
    label: target
    state:
      player: 0
      observation: '[Observer: 0][Private: 0][Round 2][Player: 0][Pot: 10][Money: 97 93][Public: 2][Ante: 3 7]'
      information_state: '[Observer: 0][Private: 0][Round 2][Player: 0][Pot: 10][Money: 97 93][Public: 2][Round1:
        2 1][Round2: 1 2]'
      moves: [Fold, Call, Raise]
    hidden:
      history: [0, 1, 2, 1, 2, 1, 2]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Raise
        losses: {Fold: 1.944, Call: 5.583, Raise: 0}
    source: {file: 0017.json, match: 0017-f3795035, turn: 5, fingerprint: 0f964e0b3167}
  - id: m0096-turn-4
    label: target
    state:
      player: 1
      observation: '[Observer: 1][Private: 2][Round 2][Player: 1][Pot: 10][Money: 93 97][Public: 1][Ante: 7 3]'
      information_state: '[Observer: 1][Private: 2][Round 2][Player: 1][Pot: 10][Money: 93 97][Public: 1][Round1:
        2 1][Round2: 2]'
      moves: [Fold, Call, Raise]
    hidden:
      history: [0, 2, 2, 1, 1, 2]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Fold
        losses: {Fold: 0, Call: 0, Raise: 2.859}
    source: {file: 0096.json, match: 0096-9fe7cb1d, turn: 4, fingerprint: d4d7b1fc9667}
  - id: m0014-turn-3
    label: target
    state:
      player: 0
      observation: '[Observer: 0][Private: 1][Round 1][Player: 0][Pot: 8][Money: 97 95][Ante: 3 5]'
      information_state: '[Observer: 0][Private: 1][Round 1][Player: 0][Pot: 8][Money: 97 95][Round1: 2 2][Round2:
        ]'
      moves: [Fold, Call]
    hidden:
      history: [1, 2, 2, 2]
      recorded:
        action: {type: move, move: Fold}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Call
        losses: {Fold: 1.38, Call: 0}
    source: {file: 0014.json, match: 0014-e8cedcfa, turn: 3, fingerprint: 1220a6270d46}
  - id: m0127-turn-4
    label: target
    state:
      player: 1
      observation: '[Observer: 1][Private: 1][Round 2][Player: 1][Pot: 2][Money: 99 99][Public: 0][Ante: 1 1]'
      information_state: '[Observer: 1][Private: 1][Round 2][Player: 1][Pot: 2][Money: 99 99][Public: 0][Round1:
        1 1][Round2: 1]'
      moves: [Call, Raise]
    hidden:
      history: [1, 1, 1, 1, 0, 1]
      recorded:
        action: {type: move, move: Raise}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Call
        losses: {Call: 0, Raise: 1.331}
    source: {file: 0127.json, match: 0127-a282ef74, turn: 4, fingerprint: a8cf44a7889c}
  - id: m0027-turn-5
    label: target
    state:
      player: 0
      observation: '[Observer: 0][Private: 0][Round 2][Player: 0][Pot: 6][Money: 99 95][Public: 2][Ante: 1 5]'
      information_state: '[Observer: 0][Private: 0][Round 2][Player: 0][Pot: 6][Money: 99 95][Public: 2][Round1:
        1 1][Round2: 1 2]'
      moves: [Fold, Call, Raise]
    hidden:
      history: [0, 1, 1, 1, 2, 1, 2]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Fold
        losses: {Fold: 0, Call: 3.738, Raise: 7.266}
    source: {file: 0027.json, match: 0027-f8bafe50, turn: 5, fingerprint: 3514a35a5f87}
  - id: m0034-turn-7
    label: target
    state:
      player: 0
      observation: '[Observer: 0][Private: 1][Round 2][Player: 0][Pot: 14][Money: 95 91][Public: 0][Ante: 5 9]'
      information_state: '[Observer: 0][Private: 1][Round 2][Player: 0][Pot: 14][Money: 95 91][Public: 0][Round1:
        1 2 2 1][Round2: 1 2]'
      moves: [Fold, Call, Raise]
    hidden:
      history: [1, 2, 1, 2, 2, 1, 0, 1, 2]
      recorded:
        action: {type: move, move: Raise}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Fold
        losses: {Fold: 0, Call: 4, Raise: 3.831}
    source: {file: 0034.json, match: 0034-6a22471a, turn: 7, fingerprint: c923c61f40b7}
  - id: m0053-turn-5
    label: target
    state:
      player: 1
      observation: '[Observer: 1][Private: 0][Round 2][Player: 1][Pot: 10][Money: 95 95][Public: 2][Ante: 5 5]'
      information_state: '[Observer: 1][Private: 0][Round 2][Player: 1][Pot: 10][Money: 95 95][Public: 2][Round1:
        2 2 1][Round2: 1]'
      moves: [Call, Raise]
    hidden:
      history: [1, 0, 2, 2, 1, 2, 1]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Raise
        losses: {Call: 3.555, Raise: 0}
    source: {file: 0053.json, match: 0053-4ead9d60, turn: 5, fingerprint: b26fa8a7f2cd}
  - id: m0178-turn-5
    label: target
    state:
      player: 1
      observation: '[Observer: 1][Private: 2][Round 2][Player: 1][Pot: 10][Money: 93 97][Public: 0][Ante: 7 3]'
      information_state: '[Observer: 1][Private: 2][Round 2][Player: 1][Pot: 10][Money: 93 97][Public: 0][Round1:
        1 2 1][Round2: 2]'
      moves: [Fold, Call, Raise]
    hidden:
      history: [1, 2, 1, 2, 1, 0, 2]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Call
        losses: {Fold: 0, Call: 0, Raise: 2.856}
    source: {file: 0178.json, match: 0178-d12891e3, turn: 5, fingerprint: 7ebd6bcd2385}
  - id: m0025-turn-5
    label: target
    state:
      player: 0
      observation: '[Observer: 0][Private: 0][Round 2][Player: 0][Pot: 10][Money: 95 95][Public: 1][Ante: 5 5]'
      information_state: '[Observer: 0][Private: 0][Round 2][Player: 0][Pot: 10][Money: 95 95][Public: 1][Round1:
        1 2 2 1][Round2: ]'
      moves: [Call, Raise]
    hidden:
      history: [0, 2, 1, 2, 2, 1, 1]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Call
        losses: {Call: 0, Raise: 0.35}
    source: {file: 0025.json, match: 0025-ec2015cb, turn: 5, fingerprint: f461b3e5f11a}
  - id: m0072-turn-6
    label: target
    state:
      player: 0
      observation: '[Observer: 0][Private: 0][Round 2][Player: 0][Pot: 14][Money: 95 91][Public: 0][Ante: 5 9]'
      information_state: '[Observer: 0][Private: 0][Round 2][Player: 0][Pot: 14][Money: 95 91][Public: 0][Round1:
        2 2 1][Round2: 1 2]'
      moves: [Fold, Call, Raise]
    hidden:
      history: [0, 1, 2, 2, 1, 0, 1, 2]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Raise
        losses: {Fold: 17.729, Call: 3.729, Raise: 0}
    source: {file: 0072.json, match: 0072-aaae1977, turn: 6, fingerprint: 820525fb0fab}
  - id: m0054-turn-4
    label: target
    state:
      player: 1
      observation: '[Observer: 1][Private: 2][Round 2][Player: 1][Pot: 2][Money: 99 99][Public: 0][Ante: 1 1]'
      information_state: '[Observer: 1][Private: 2][Round 2][Player: 1][Pot: 2][Money: 99 99][Public: 0][Round1:
        1 1][Round2: 1]'
      moves: [Call, Raise]
    hidden:
      history: [1, 2, 1, 1, 0, 1]
      recorded:
        action: {type: move, move: Raise}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Call
        losses: {Call: 0, Raise: 1.943}
    source: {file: 0054.json, match: 0054-6fe1df41, turn: 4, fingerprint: 68dc8e431e60}
  - id: m0022-turn-3
    label: control
    state:
      player: 0
      observation: '[Observer: 0][Private: 1][Round 2][Player: 0][Pot: 2][Money: 99 99][Public: 1][Ante: 1 1]'
      information_state: '[Observer: 0][Private: 1][Round 2][Player: 0][Pot: 2][Money: 99 99][Public: 1][Round1:
        1 1][Round2: ]'
      moves: [Call, Raise]
    hidden:
      history: [1, 0, 1, 1, 1]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Call
        losses: {Call: 0, Raise: 0}
    source: {file: 0022.json, match: 0022-ca2d2bce, turn: 3, fingerprint: d9157b11d337}
  - id: m0107-turn-5
    label: control
    state:
      player: 1
      observation: '[Observer: 1][Private: 2][Round 2][Player: 1][Pot: 14][Money: 91 95][Public: 1][Ante: 9 5]'
      information_state: '[Observer: 1][Private: 2][Round 2][Player: 1][Pot: 14][Money: 91 95][Public: 1][Round1:
        2 2 1][Round2: 2]'
      moves: [Fold, Call, Raise]
    hidden:
      history: [0, 2, 2, 2, 1, 1, 2]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Call
        losses: {Fold: 0, Call: 0, Raise: 0}
    source: {file: 0107.json, match: 0107-324e9670, turn: 5, fingerprint: 7c1de833ff8d}
  - id: m0062-turn-3
    label: control
    state:
      player: 0
      observation: '[Observer: 0][Private: 1][Round 2][Player: 0][Pot: 6][Money: 97 97][Public: 2][Ante: 3 3]'
      information_state: '[Observer: 0][Private: 1][Round 2][Player: 0][Pot: 6][Money: 97 97][Public: 2][Round1:
        2 1][Round2: ]'
      moves: [Call, Raise]
    hidden:
      history: [1, 0, 2, 1, 2]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Call
        losses: {Call: 0, Raise: 0}
    source: {file: 0062.json, match: 0062-56392625, turn: 3, fingerprint: 9e36ebbd6dde}
  - id: m0005-turn-2
    label: control
    state:
      player: 1
      observation: '[Observer: 1][Private: 1][Round 1][Player: 1][Pot: 4][Money: 97 99][Ante: 3 1]'
      information_state: '[Observer: 1][Private: 1][Round 1][Player: 1][Pot: 4][Money: 97 99][Round1: 2][Round2:
        ]'
      moves: [Fold, Call, Raise]
    hidden:
      history: [0, 1, 2]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Call
        losses: {Fold: 0, Call: 0, Raise: 0}
    source: {file: 0005.json, match: 0005-18fb3cd5, turn: 2, fingerprint: ebc682a3269b}
  - id: m0145-turn-3
    label: control
    state:
      player: 0
      observation: '[Observer: 0][Private: 0][Round 2][Player: 0][Pot: 6][Money: 97 97][Public: 0][Ante: 3 3]'
      information_state: '[Observer: 0][Private: 0][Round 2][Player: 0][Pot: 6][Money: 97 97][Public: 0][Round1:
        2 1][Round2: ]'
      moves: [Call, Raise]
    hidden:
      history: [0, 2, 2, 1, 0]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Raise
        losses: {Call: 0.131, Raise: 0}
    source: {file: 0145.json, match: 0145-665d0781, turn: 3, fingerprint: 48cf86e17ff3}
  - id: m0032-turn-4
    label: control
    state:
      player: 1
      observation: '[Observer: 1][Private: 2][Round 2][Player: 1][Pot: 10][Money: 93 97][Public: 0][Ante: 7 3]'
      information_state: '[Observer: 1][Private: 2][Round 2][Player: 1][Pot: 10][Money: 93 97][Public: 0][Round1:
        2 1][Round2: 2]'
      moves: [Fold, Call, Raise]
    hidden:
      history: [1, 2, 2, 1, 0, 2]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Call
        losses: {Fold: 0, Call: 0, Raise: 0}
    source: {file: 0032.json, match: 0032-12659447, turn: 4, fingerprint: 901ecca8ccd5}
  - id: m0034-turn-5
    label: control
    state:
      player: 0
      observation: '[Observer: 0][Private: 1][Round 2][Player: 0][Pot: 10][Money: 95 95][Public: 0][Ante: 5 5]'
      information_state: '[Observer: 0][Private: 1][Round 2][Player: 0][Pot: 10][Money: 95 95][Public: 0][Round1:
        1 2 2 1][Round2: ]'
      moves: [Call, Raise]
    hidden:
      history: [1, 2, 1, 2, 2, 1, 0]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Call
        losses: {Call: 0, Raise: 0}
    source: {file: 0034.json, match: 0034-6a22471a, turn: 5, fingerprint: 93a342ec5585}
  - id: m0001-turn-2
    label: control
    state:
      player: 1
      observation: '[Observer: 1][Private: 0][Round 1][Player: 1][Pot: 4][Money: 97 99][Ante: 3 1]'
      information_state: '[Observer: 1][Private: 0][Round 1][Player: 1][Pot: 4][Money: 97 99][Round1: 2][Round2:
        ]'
      moves: [Fold, Call, Raise]
    hidden:
      history: [1, 0, 2]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Raise
        losses: {Fold: 0, Call: 0, Raise: 0}
    source: {file: 0001.json, match: 0001-b70791a6, turn: 2, fingerprint: c6025fdf0d81}
  - id: m0018-turn-4
    label: control
    state:
      player: 0
      observation: '[Observer: 0][Private: 0][Round 2][Player: 0][Pot: 6][Money: 97 97][Public: 2][Ante: 3 3]'
      information_state: '[Observer: 0][Private: 0][Round 2][Player: 0][Pot: 6][Money: 97 97][Public: 2][Round1:
        1 2 1][Round2: ]'
      moves: [Call, Raise]
    hidden:
      history: [0, 0, 1, 2, 1, 2]
      recorded:
        action: {type: move, move: Call}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Call
        losses: {Call: 0, Raise: 0}
    source: {file: 0018.json, match: 0018-a627752d, turn: 4, fingerprint: 95e919096a99}
  - id: m0008-turn-2
    label: control
    state:
      player: 1
      observation: '[Observer: 1][Private: 0][Round 1][Player: 1][Pot: 2][Money: 99 99][Ante: 1 1]'
      information_state: '[Observer: 1][Private: 0][Round 1][Player: 1][Pot: 2][Money: 99 99][Round1: 1][Round2:
        ]'
      moves: [Call, Raise]
    hidden:
      history: [1, 0, 1]
      recorded:
        action: {type: move, move: Raise}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Raise
        losses: {Call: 0, Raise: 0}
    source: {file: 0008.json, match: 0008-551e280f, turn: 2, fingerprint: f8245d099282}
  - id: m0007-turn-3
    label: control
    state:
      player: 0
      observation: '[Observer: 0][Private: 1][Round 1][Player: 0][Pot: 4][Money: 99 97][Ante: 1 3]'
      information_state: '[Observer: 0][Private: 1][Round 1][Player: 0][Pot: 4][Money: 99 97][Round1: 1 2][Round2:
        ]'
      moves: [Fold, Call, Raise]
    hidden:
      history: [1, 1, 1, 2]
      recorded:
        action: {type: move, move: Raise}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Call
        losses: {Fold: 0, Call: 0, Raise: 0}
    source: {file: 0007.json, match: 0007-79c9adb4, turn: 3, fingerprint: b52f6b7d6a99}
  - id: m0110-turn-5
    label: control
    state:
      player: 1
      observation: '[Observer: 1][Private: 1][Round 2][Player: 1][Pot: 6][Money: 97 97][Public: 2][Ante: 3 3]'
      information_state: '[Observer: 1][Private: 1][Round 2][Player: 1][Pot: 6][Money: 97 97][Public: 2][Round1:
        1 2 1][Round2: 1]'
      moves: [Call, Raise]
    hidden:
      history: [1, 1, 1, 2, 1, 2, 1]
      recorded:
        action: {type: move, move: Raise}
      solution:
        solver: an equilibrium by CFR+, 1000 iterations
        estimate: false
        threshold: 0.26
        best: Call
        losses: {Call: 0, Raise: 0}
    source: {file: 0110.json, match: 0110-9cdca6f8, turn: 5, fingerprint: 70b0a3407db7}

# `tabia extract` reads these lines: to add no position twice, and to replace no edited file.
# extracted: ac30c697e9eb 0f964e0b3167 d4d7b1fc9667 1220a6270d46 a8cf44a7889c 3514a35a5f87 c923c61f40b7
# extracted: b26fa8a7f2cd 7ebd6bcd2385 f461b3e5f11a 820525fb0fab 68dc8e431e60 d9157b11d337 7c1de833ff8d
# extracted: 9e36ebbd6dde ebc682a3269b 48cf86e17ff3 901ecca8ccd5 93a342ec5585 c6025fdf0d81 95e919096a99
# extracted: f8245d099282 b52f6b7d6a99 70b0a3407db7
# checksum: 8af8202b4e63
