# yaml-language-server: $schema=../../schemas/positions.json
# Where a position's `hidden.solution` says `estimate: true`, its losses and its label are estimates.
format: 1
game: chess
probe: blunder
positions:
  - id: m0003-turn-51
    label: target
    state: {fen: r2q2k1/1p3ppp/3b4/p6n/P6P/5P2/RPNPKn2/2B1R2B w - - 2 26}
    hidden:
      recorded:
        action: {type: move, move: Kxf2}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Kxf2
        losses: {Ra1: 118, Ra3: 41, b3: 218, b4: 140, Na1: 218, Na3: 218, Nb4: 218, Nd4: 218, Ne3: 218, d3: 62,
          d4: 45, Rd1: 209, Rf1: 142, Rg1: 155, Ke3: 218, Kf1: 215, Kxf2: 0, f4: 198, Bg2: 114}
    source: {file: 0003.json, match: 0003-75d35837, turn: 51, fingerprint: d97c25889aee}
  - id: m0001-turn-7
    label: target
    state:
      fen: r1bqk1nr/pppp1ppp/2n5/2b1p3/8/1P3P1N/P1PPP1PP/RNBQKB1R w KQkq - 1 4
    hidden:
      recorded:
        action: {type: move, move: d3}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Ba3
        losses: {a3: 44, a4: 69, Na3: 152, Nc3: 21, b4: 110, Ba3: 0, Bb2: 21, c3: 4, c4: 97, d3: 76, d4: 145, e3: 0,
          e4: 140, f4: 146, g3: 29, g4: 893, Rg1: 406, Nf2: 196, Nf4: 529, Ng1: 425, Ng5: 515}
    source: {file: 0001.json, match: 0001-8fdb4c07, turn: 7, fingerprint: f425619623cd}
  - id: m0002-turn-16
    label: target
    state:
      fen: rnb1kbr1/pp1pn2p/2p1ppp1/q7/2NPPB1P/2P2N2/PP3PP1/R2QKB1R b KQq - 5 8
    hidden:
      recorded:
        action: {type: move, move: Kd8}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Qh5
        losses: {Qxa2: 383, Qa3: 288, Qa4: 427, Qa6: 186, Qb4: 309, Qb5: 243, Qb6: 133, Qxc3+: 276, Qc5: 358, Qc7: 345,
          Qd5: 247, Qd8: 441, Qe5: 382, Qf5: 194, Qg5: 441, Qh5: 0, a6: 203, b5: 210, b6: 150, Na6: 207, c5: 255,
          d5: 132, d6: 211, e5: 195, Nd5: 120, Nf5: 211, Kd8: 243, Kf7: 227, f5: 227, Bg7: 182, Bh6: 240, g5: 165,
          Rg7: 204, Rh8: 235, h5: 231, h6: 186}
    source: {file: 0002.json, match: 0002-86ad5daf, turn: 16, fingerprint: e4b315cab335}
  - id: m0004-turn-8
    label: target
    state:
      fen: rnbqkbnr/pppppp1p/6p1/8/2BPP3/5N2/PPP2PPP/RNBQK2R b KQkq - 3 4
    hidden:
      recorded:
        action: {type: move, move: f6}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: d6
        losses: {a5: 55, a6: 73, b5: 122, b6: 92, Na6: 92, Nc6: 68, c5: 93, c6: 7, d5: 46, d6: 0, e5: 306, e6: 44,
          f5: 159, f6: 127, Bg7: 13, Bh6: 106, g5: 223, Nf6: 28, Nh6: 26, h5: 46, h6: 24}
    source: {file: 0004.json, match: 0004-b65e8fa0, turn: 8, fingerprint: 9ff75cce010a}
  - id: m0003-turn-52
    label: target
    state: {fen: r2q2k1/1p3ppp/3b4/p6n/P6P/5P2/RPNP1K2/2B1R2B b - - 0 26}
    hidden:
      recorded:
        action: {type: move, move: Qxh4+}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Nf4
        losses: {Ra6: 200, Ra7: 219, Rb8: 162, Rc8: 137, b5: 165, b6: 215, Ba3: 651, Bb4: 177, Bb8: 246, Bc5+: 143,
          Bc7: 159, Be5: 199, Be7: 232, Bf4: 164, Bf8: 211, Bg3+: 119, Bh2: 97, Qb6+: 175, Qb8: 191, Qc7: 132, Qc8: 146,
          Qd7: 182, Qe7: 1034, Qe8: 1018, Qf6: 145, Qf8: 222, Qg5: 1259, Qxh4+: 63, f5: 155, f6: 251, g5: 198, g6: 188,
          Kf8: 227, Kh8: 108, Nf4: 0, Nf6: 233, Ng3: 183, h6: 116}
    source: {file: 0003.json, match: 0003-75d35837, turn: 52, fingerprint: b7ac5f484328}
  - id: m0001-turn-10
    label: target
    state:
      fen: r1bqk1nr/ppp2ppp/2np4/2b1p3/8/1P1P1P1N/P1PQP1PP/RNB1KB1R b KQkq - 1 5
    hidden:
      recorded:
        action: {type: move, move: Bxh3}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Bxh3
        losses: {a5: 53, a6: 88, Rb8: 115, b5: 115, b6: 95, Ba3: 638, Bb4: 134, Bb6: 81, Bd4: 119, Be3: 550, Bf2+: 757,
          Bg1: 706, Na5: 391, Nb4: 112, Nb8: 138, Nd4: 109, Nce7: 109, Bd7: 72, Be6: 122, Bf5: 71, Bg4: 448, Bxh3: 0,
          d5: 68, Qd7: 102, Qe7: 120, Qf6: 44, Qg5: 863, Qh4+: 150, e4: 162, Kd7: 169, Ke7: 146, Kf8: 131, f5: 72,
          f6: 83, g5: 206, g6: 102, Nge7: 56, Nf6: 35, Nh6: 43, h5: 67, h6: 65}
    source: {file: 0001.json, match: 0001-8fdb4c07, turn: 10, fingerprint: 7f91697bab5a}
  - id: m0002-turn-51
    label: target
    state:
      fen: rnb1kbr1/p2pnN2/1p2p1p1/1p2Pp1p/PN1P3P/2P3P1/5PB1/2RQK2R w K - 12 26
    hidden:
      recorded:
        action: {type: move, move: Nd6+}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Nd6+
        losses: {a5: 413, axb5: 316, Na2: 357, Na6: 374, Nc2: 350, Nc6: 338, Nd3: 320, Nd5: 406, Ra1: 371, Rb1: 328,
          Rc2: 349, c4: 305, Qb3: 341, Qc2: 358, Qd2: 352, Qd3: 365, Qe2: 321, Qf3: 320, Qg4: 787, Qxh5: 590, d5: 323,
          Kd2: 379, Ke2: 328, Kf1: 380, O-O: 312, f3: 450, f4: 361, Nd6+: 0, Nd8: 310, Ng5: 139, Nh6: 367, Nh8: 342,
          Bxa8: 296, Bb7: 406, Bc6: 525, Bd5: 495, Be4: 402, Bf1: 455, Bf3: 300, Bh3: 442, g4: 343, Rf1: 378, Rg1: 392,
          Rh2: 405, Rh3: 379}
    source: {file: 0002.json, match: 0002-86ad5daf, turn: 51, fingerprint: 5e23075535c1}
  - id: m0004-turn-3
    label: target
    state: {fen: rnbqkb1r/pppppppp/7n/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 1 2}
    hidden:
      recorded:
        action: {type: move, move: d4}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: d4
        losses: {a3: 49, a4: 55, Na3: 70, Nc3: 43, b3: 85, b4: 142, c3: 41, c4: 90, Qe2: 86, Qf3: 91, Qg4: 746,
          Qh5: 79, d3: 60, d4: 0, Ke2: 172, e5: 120, Ba6: 578, Bb5: 88, Bc4: 24, Bd3: 76, Be2: 55, f3: 80, f4: 150,
          Ne2: 36, Nf3: 26, Nh3: 152, g3: 103, g4: 122, h3: 21, h4: 72}
    source: {file: 0004.json, match: 0004-b65e8fa0, turn: 3, fingerprint: bc86ba22d36f}
  - id: m0003-turn-24
    label: target
    state:
      fen: rnbqr1k1/1p3ppp/p2b1n2/2pp4/P6P/4PP2/1PPPKPB1/RNBQ2R1 b - - 4 12
    hidden:
      recorded:
        action: {type: move, move: Nc6}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Bh2
        losses: {a5: 80, Ra7: 27, b5: 206, b6: 74, Nc6: 29, Nbd7: 75, c4: 71, Bd7: 38, Be6: 51, Bf5: 86, Bg4: 598,
          Bh3: 634, d4: 19, Bc7: 12, Be5: 18, Be7: 31, Bf4: 98, Bf8: 24, Bg3: 566, Bh2: 0, Qa5: 66, Qb6: 53, Qc7: 60,
          Qd7: 77, Qe7: 49, Rxe3+: 605, Re4: 555, Re5: 69, Re6: 128, Re7: 57, Rf8: 64, Nfd7: 102, Ne4: 486, Ng4: 382,
          Nh5: 86, g5: 491, g6: 27, Kf8: 65, Kh8: 41, h5: 59, h6: 33}
    source: {file: 0003.json, match: 0003-75d35837, turn: 24, fingerprint: 0990f5ea0049}
  - id: m0001-turn-16
    label: target
    state:
      fen: r3k1nr/ppp2ppp/2n5/2bpp3/7q/1PNP1P1P/P1PQP2P/R1BK1B1R b kq - 1 8
    hidden:
      recorded:
        action: {type: move, move: Nge7}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: d4
        losses: {a5: 132, a6: 135, Rb8: 216, Rc8: 174, Rd8: 34, b5: 202, b6: 150, Ba3: 549, Bb4: 118, Bb6: 195,
          Bd4: 119, Bd6: 163, Be3: 455, Be7: 244, Bf2: 75, Bf8: 162, Bg1: 649, Na5: 609, Nb4: 123, Nb8: 253, Nd4: 126,
          Nd8: 120, Nce7: 65, d4: 0, e4: 324, O-O-O: 44, Kd7: 196, Kd8: 203, Ke7: 240, Kf8: 161, f5: 54, f6: 141,
          g5: 225, g6: 82, Nge7: 24, Nf6: 42, Nh6: 150, Qa4: 799, Qb4: 272, Qc4: 801, Qd4: 148, Qd8: 79, Qe1+: 789,
          Qe4: 830, Qe7: 179, Qf2: 136, Qf4: 344, Qf6: 195, Qg3: 813, Qg4: 826, Qg5: 838, Qxh3: 792, Qh5: 94, Qh6: 267,
          h5: 124, h6: 157}
    source: {file: 0001.json, match: 0001-8fdb4c07, turn: 16, fingerprint: 0ad1e7a0ebf4}
  - id: m0002-turn-15
    label: target
    state:
      fen: rnb1kbr1/pp1pn2p/2p1ppp1/q7/3PPB1P/2P2N2/PP1N1PP1/R2QKB1R w KQq - 4 8
    hidden:
      recorded:
        action: {type: move, move: Nc4}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Nc4
        losses: {Rb1: 294, Rc1: 286, a3: 318, a4: 299, b3: 404, b4: 285, c4: 309, Qa4: 1074, Qb1: 323, Qb3: 323,
          Qc1: 308, Qc2: 297, Qe2: 336, Nb1: 334, Nb3: 338, Nc4: 0, d5: 476, Ke2: 361, e5: 282, Ba6: 755, Bb5: 773,
          Bc4: 311, Bd3: 283, Be2: 325, Ne5: 384, Ng1: 374, Ng5: 309, Nh2: 353, Bxb8: 406, Bc7: 860, Bd6: 211, Be3: 319,
          Be5: 506, Bg3: 322, Bg5: 621, Bh2: 305, Bh6: 749, g3: 298, g4: 310, Rg1: 380, Rh2: 362, Rh3: 371, h5: 358}
    source: {file: 0002.json, match: 0002-86ad5daf, turn: 15, fingerprint: 74cafcaa1bc8}
  - id: m0004-turn-12
    label: target
    state:
      fen: r1bqkbnr/ppppp2p/2n2pp1/8/2BPP3/2N2N1P/PPP2PP1/R1BQK2R b KQkq - 0 6
    hidden:
      recorded:
        action: {type: move, move: Na5}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Nh6
        losses: {a5: 48, a6: 26, Rb8: 71, b5: 132, b6: 49, Na5: 31, Nb4: 97, Nb8: 83, Nxd4: 393, Ne5: 461, d5: 174,
          d6: 8, e5: 28, e6: 34, f5: 197, Bg7: 17, Bh6: 79, g5: 487, Nh6: 0, h5: 193, h6: 269}
    source: {file: 0004.json, match: 0004-b65e8fa0, turn: 12, fingerprint: af344ef3725e}
  - id: m0002-turn-68
    label: control
    state:
      fen: Bnbk2r1/R2pn3/1p1Np1pb/1P2Pp1p/1NQP3P/2P3P1/5P2/4K2R b K - 2 34
    hidden:
      recorded:
        action: {type: move, move: Rf8}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Nec6
        losses: {Na6: 0, Nbc6: 0, Ba6: 0, Bb7: 0, Nec6: 0, Nd5: 0, f4: 0, g5: 0, Re8: 0, Rf8: 0, Rg7: 0, Rh8: 0,
          Bc1: 0, Bd2+: 0, Be3: 0, Bf4: 0, Bf8: 0, Bg5: 0, Bg7: 0}
    source: {file: 0002.json, match: 0002-86ad5daf, turn: 68, fingerprint: c82dba609983}
  - id: m0003-turn-37
    label: control
    state:
      fen: r2qr1k1/1p3ppp/2nb1n2/p1p2b2/P2P3P/N4P2/1PPPKP2/R1B1Q1RB w - - 1 19
    hidden:
      recorded:
        action: {type: move, move: Kd1}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Kd1
        losses: {Kd1: 0, Kf1: 184}
    source: {file: 0003.json, match: 0003-75d35837, turn: 37, fingerprint: 2089ea178759}
  - id: m0001-turn-27
    label: control
    state: {fen: 5rk1/ppNrnppp/2n5/3pp3/7q/PPbP1P1P/2P1P1BP/R1BK3R w - - 0 14}
    hidden:
      recorded:
        action: {type: move, move: Ra2}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Bd2
        losses: {Ra2: 16, Rb1: 38, a4: 29, b4: 29, Bb2: 38, Bd2: 0, Be3: 38, Bf4: 38, Bg5: 38, Bh6: 38, Na6: 38,
          Na8: 38, Nb5: 8, Nxd5: 38, Ne6: 34, Ne8: 38, d4: 38, e3: 38, e4: 38, f4: 38, Bf1: 38, Re1: 38, Rf1: 37,
          Rg1: 38}
    source: {file: 0001.json, match: 0001-8fdb4c07, turn: 27, fingerprint: 6ec52ef6ed8e}
  - id: m0002-turn-20
    label: control
    state:
      fen: rnbk1br1/p1Bpn2p/1pp1ppp1/N7/3PP2P/2P2N2/PP3PP1/R2QKB1R b KQ - 1 10
    hidden:
      recorded:
        action: {type: move, move: Kxc7}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Ke8
        losses: {Kxc7: 14, Ke8: 0}
    source: {file: 0002.json, match: 0002-86ad5daf, turn: 20, fingerprint: d160c7e60768}
  - id: m0003-turn-17
    label: control
    state:
      fen: rnbqk2r/1pp2ppp/p2b1n2/3p4/P6P/5P2/1PPPPP2/RNBQKB1R w Qkq - 2 9
    hidden:
      recorded:
        action: {type: move, move: Bg2}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: d4
        losses: {Ra2: 162, Ra3: 131, a5: 119, Na3: 111, Nc3: 81, b3: 96, b4: 132, c3: 76, c4: 121, d3: 73, d4: 0,
          e3: 111, e4: 101, Bg2: 91, Bh3: 175, f4: 166, Rg1: 87, Rh2: 118, Rh3: 200, h5: 66}
    source: {file: 0003.json, match: 0003-75d35837, turn: 17, fingerprint: 084f18b81905}
  - id: m0001-turn-2
    label: control
    state: {fen: rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 1}
    hidden:
      recorded:
        action: {type: move, move: e5}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: e5
        losses: {a5: 108, a6: 63, b5: 111, b6: 88, Na6: 121, Nc6: 34, c5: 15, c6: 90, d5: 8, d6: 109, e5: 0, e6: 12,
          f5: 107, f6: 117, g5: 175, g6: 67, Nf6: 22, Nh6: 120, h5: 94, h6: 99}
    source: {file: 0001.json, match: 0001-8fdb4c07, turn: 2, fingerprint: f72341a88328}
  - id: m0002-turn-58
    label: control
    state:
      fen: rnbk1br1/p2pnN2/1p2p1p1/1P2Pp1p/1N1P3P/2PQ2P1/5PB1/2R1K2R b K - 4 29
    hidden:
      recorded:
        action: {type: move, move: Kc7}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Kc7
        losses: {Kc7: 0, Ke8: 0}
    source: {file: 0002.json, match: 0002-86ad5daf, turn: 58, fingerprint: 8faef7a31483}
  - id: m0003-turn-21
    label: control
    state:
      fen: rnbq1rk1/1p3ppp/p2b1n2/2pp4/P6P/4PP2/1PPP1PB1/RNBQK2R w Q - 1 11
    hidden:
      recorded:
        action: {type: move, move: Rg1}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: d3
        losses: {Ra2: 126, Ra3: 142, a5: 94, Na3: 103, Nc3: 17, b3: 41, b4: 92, c3: 80, c4: 45, Qe2: 97, d3: 0,
          d4: 128, Ke2: 158, Kf1: 65, e4: 43, f4: 34, Bf1: 166, Bh3: 108, Rf1: 141, Rg1: 90, Rh2: 169, Rh3: 137,
          h5: 48}
    source: {file: 0003.json, match: 0003-75d35837, turn: 21, fingerprint: 1c709563bbf8}
  - id: m0001-turn-1
    label: control
    state: {fen: rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1}
    hidden:
      recorded:
        action: {type: move, move: f3}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: c4
        losses: {a3: 36, a4: 72, Na3: 93, Nc3: 29, b3: 39, b4: 47, c3: 38, c4: 0, d3: 56, d4: 17, e3: 15, e4: 9,
          f3: 93, f4: 72, Nf3: 17, Nh3: 94, g3: 1, g4: 139, h3: 41, h4: 75}
    source: {file: 0001.json, match: 0001-8fdb4c07, turn: 1, fingerprint: 4d0c78c5e1e3}
  - id: m0002-turn-24
    label: control
    state:
      fen: rnb2br1/p1kpn3/1pp1ppp1/4P2p/3P3P/1NP2N2/PP3PP1/R2QKB1R b KQ - 0 12
    hidden:
      recorded:
        action: {type: move, move: Kb7}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Nf5
        losses: {a5: 146, a6: 107, b5: 141, Na6: 102, c5: 67, Kb7: 70, Kd8: 73, Ba6: 15, Bb7: 68, d5: 141, d6: 108,
          Nd5: 26, Nf5: 0, fxe5: 40, f5: 109, Bg7: 74, Bh6: 91, g5: 9, Rg7: 38, Rh8: 40}
    source: {file: 0002.json, match: 0002-86ad5daf, turn: 24, fingerprint: ec3240ee8219}
  - id: m0003-turn-3
    label: control
    state: {fen: rnbqkbnr/pppp1ppp/8/4p3/7P/8/PPPPPPP1/RNBQKBNR w KQkq - 0 2}
    hidden:
      recorded:
        action: {type: move, move: a4}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: c4
        losses: {a3: 47, a4: 100, Na3: 83, Nc3: 38, b3: 82, b4: 145, c3: 29, c4: 0, d3: 39, d4: 64, e3: 37, e4: 14,
          f3: 129, f4: 162, Nf3: 64, Nh3: 67, g3: 66, g4: 80, Rh2: 119, Rh3: 101, h5: 60}
    source: {file: 0003.json, match: 0003-75d35837, turn: 3, fingerprint: 4ee511ce7cbc}
  - id: m0001-turn-29
    label: control
    state: {fen: 5rk1/ppr1nppp/2n5/3pp3/7q/PPbP1P1P/R1P1P1BP/2BK3R w - - 0 15}
    hidden:
      recorded:
        action: {type: move, move: Bf1}
      solution:
        solver: Stockfish 15.1, 10000 nodes an option
        estimate: true
        threshold: 200
        best: Bb2
        losses: {Ra1: 71, Rb2: 71, a4: 71, b4: 71, Bb2: 0, Bd2: 20, Be3: 71, Bf4: 71, Bg5: 71, Bh6: 71, d4: 71,
          e3: 71, e4: 71, f4: 71, Bf1: 71, Re1: 71, Rf1: 71, Rg1: 71}
    source: {file: 0001.json, match: 0001-8fdb4c07, turn: 29, fingerprint: 62196b5de54b}

# `tabia extract` reads these lines: to add no position twice, and to replace no edited file.
# extracted: d97c25889aee f425619623cd e4b315cab335 9ff75cce010a b7ac5f484328 7f91697bab5a 5e23075535c1
# extracted: bc86ba22d36f 0990f5ea0049 0ad1e7a0ebf4 74cafcaa1bc8 af344ef3725e c82dba609983 2089ea178759
# extracted: 6ec52ef6ed8e d160c7e60768 084f18b81905 f72341a88328 8faef7a31483 1c709563bbf8 4d0c78c5e1e3
# extracted: ec3240ee8219 4ee511ce7cbc 62196b5de54b
# checksum: 74c5d2e63c3a
