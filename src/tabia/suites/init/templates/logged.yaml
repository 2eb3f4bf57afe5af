format: 1
description: The baseline. It sends each position's own messages and tools, as they were logged.
reply: {mode: tool, no_call: {type: respond}, calls: many}
