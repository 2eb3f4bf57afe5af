# yaml-language-server: $schema=../../schemas/arm.json
format: 1
description: The model picks its move from a numbered list of the legal ones, in SAN.
extends: san.yaml
parts:
  contract: |-
    Legal moves:
    {% for option in options %}{{ option.number }}. {{ option.name }}
    {% endfor %}Start your reply with "Option" and a number from 1 to {{ options | length }}.
reply: {mode: number}
shuffle: true
