format: 1
extends: logged.yaml
system: {file: policy.md}
logged_system: replace
tools: tools.json
renamed: {refund: repay, refund.order: purchase}
