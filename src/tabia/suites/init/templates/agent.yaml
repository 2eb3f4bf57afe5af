format: 1
description: The candidate. It sends the logged conversations with the prompt and tools in the two files below.
extends: logged.yaml
system: {file: system.md}
tools: tools.json
# If you rename a tool or an argument in tools.json, give its logged name and its new one:
# renamed: {old_tool: new_tool, old_tool.old_argument: new_argument}
