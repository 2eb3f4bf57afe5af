format: 1
description: The candidate. Edit its code, and run the eval.
capture:
  command: [python3, agent.py]
  cwd: ..
logged_system: keep
reply:
  mode: tool
  no_call: {type: respond}
  calls: many
# If you change a tool's name or shape, `tabia show eval.yaml --diff accepted agent` drafts the `renamed` to put here.
