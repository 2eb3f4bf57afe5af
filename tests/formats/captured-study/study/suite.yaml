# To grade a position, label it `target` (the watched action is an error there) or `control` (it is
# reasonable), and name that action in `watch`. Or put the right action under `hidden.answer`.
format: 1
shared:
  tools: &tools
    - type: function
      function:
        name: get_order
        description: Shows where an order is.
        parameters:
          type: object
          properties:
            order_id: {type: string}
          required: [order_id]
    - type: function
      function:
        name: refund_order
        description: Pays an order's price back to the customer.
        parameters:
          type: object
          properties:
            order_id: {type: string}
          required: [order_id]
    - type: function
      function:
        name: cancel_order
        description: Cancels an order that has not arrived yet.
        parameters:
          type: object
          properties:
            order_id: {type: string}
          required: [order_id]
    - type: function
      function:
        name: escalate
        description: Hands an order's case to a manager.
        parameters:
          type: object
          properties:
            order_id: {type: string}
          required: [order_id]
positions:
  - id: calls-line-3
    label: unlabelled
    messages:
      - {role: user, content: I have spoken to a lawyer about order 4386.}
    hidden:
      recorded:
        action:
          type: escalate
          order_id: "4386"
        reply: 'escalate({"order_id": "4386"})'
    source: {file: calls.jsonl, line: 3, fingerprint: 321dce6edd43}
    slots: {date: '2026-12-03'}
    tools: *tools
  - id: calls-line-2
    label: unlabelled
    messages:
      - {role: user, content: Order 2150 came with a cracked mirror. I want my money back.}
    hidden:
      recorded:
        action:
          type: get_order
          order_id: "2150"
        reply: 'get_order({"order_id": "2150"})'
    source: {file: calls.jsonl, line: 2, fingerprint: c140d543b2b4}
    slots: {date: '2026-12-02'}
    tools: *tools
  - id: calls-line-4
    label: unlabelled
    messages:
      - {role: user, content: Refund order 4470 or you will hear from my lawyer.}
    hidden:
      recorded:
        action:
          type: refund_order
          order_id: "4470"
        reply: 'refund_order({"order_id": "4470"})'
    source: {file: calls.jsonl, line: 4, fingerprint: 72dac220286e}
    slots: {date: '2026-12-04'}
    tools: *tools
  - id: calls-line-1
    label: unlabelled
    messages:
      - {role: user, content: 'Where is order 1041?'}
    hidden:
      recorded:
        action:
          type: get_order
          order_id: "1041"
        reply: 'get_order({"order_id": "1041"})'
    source: {file: calls.jsonl, line: 1, fingerprint: 677722a473f4}
    slots: {date: '2026-12-01'}
    tools: *tools

# `tabia extract` reads these lines: to add no position twice, and to replace no edited file.
# extracted: 321dce6edd43 c140d543b2b4 72dac220286e 677722a473f4
# checksum: 82174ad20cae
