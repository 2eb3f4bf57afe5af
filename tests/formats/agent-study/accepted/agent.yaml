# Written by `tabia accept`. Edit the candidate, and not this.
format: 1
system: {file: system.md}
logged_system: keep
reply:
  mode: tool
  no_call: {type: respond}
  calls: many
renamed: {cancel_order: stop_order}
tools: tools.json
