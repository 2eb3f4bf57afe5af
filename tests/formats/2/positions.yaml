format: 1
watch: {type: fold}
positions:
  - id: nut-flush
    label: target
    state: {hand: [Ah, Kh], board: [2h, 7h, 9h, Tc, 3d], to_call: 20, note: café}
    options:
      - {action: {type: fold}, name: Fold}
      - {action: {type: call}, name: Call, facts: {pot_after: 140}}
  - id: nothing
    label: control
    state: {hand: [4c, 5d], board: [2h, 7h, 9h, Tc, Kd], to_call: 90}
    options:
      - {action: {type: fold}, name: Fold}
      - {action: {type: call}, name: Call}
