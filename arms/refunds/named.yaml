# yaml-language-server: $schema=../../schemas/arm.json
format: 1
description: Each action's name says when it is right.
extends: plain.yaml
contract:
  refund: {name: refund_within_30_days}
  decline: {name: decline_over_30_days}
