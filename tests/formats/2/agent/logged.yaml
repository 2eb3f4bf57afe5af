format: 1
reply: {mode: tool, calls: many}
lookups: {tools: [find_order], max: 2}
