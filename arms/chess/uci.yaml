# yaml-language-server: $schema=../../schemas/arm.json
format: 1
description: The model writes its move in UCI, with no list of the legal ones.
extends: san.yaml
parts:
  contract: >-
    Reply with one line, "Final Answer: X", where X is your move in UCI notation, such as g1f3 or e4d5.
