# Written by `tabia accept`. Edit the candidate, and not this.
format: 1
system: {file: system.md}
system_role: system
logged_system: keep
reply:
  mode: tool
  no_call: {type: respond}
  calls: many
tools: tools.json
