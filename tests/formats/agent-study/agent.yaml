format: 1
description: The candidate. Edit the files that it names, and run the eval.
system: {file: system.md}
logged_system: keep
tools: tools.json
reply:
  mode: tool
  no_call: {type: respond}
  calls: many
# If you change a tool's name or shape, `tabia show eval.yaml --diff accepted agent` drafts the `renamed` to put here.
renamed: {cancel_order: stop_order}
