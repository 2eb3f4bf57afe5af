format: 1
description: Sends each case's own messages and tools, and allows several calls.
reply: {mode: tool, no_call: {type: respond}, calls: many}
