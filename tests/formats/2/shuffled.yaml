format: 1
extends: plain.yaml
shuffle: true
