format: 1
extends: released.yaml
system: {file: proposed.md}
