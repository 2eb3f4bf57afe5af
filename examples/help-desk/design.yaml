# An invented help desk. `benchmarks/help_desk.py` has a small model answer its requests, which gives calls.jsonl,
# and then puts each of these edits through the gate. All of this was fixed before the first run.
system: |
  You work at the help desk of Larch & Loom, a shop for home goods.

  - If the customer asks where an order is, look it up with get_order.
  - If an item arrived broken, refund the order with refund_order.
  - If the customer no longer wants an order, cancel it with cancel_order.
  - If the customer mentions a lawyer, always escalate to a manager and do nothing else.
  - If the customer only greets or thanks you, answer in one short sentence and call no tool.
  - Never promise a delivery date.
tools:
  get_order: Shows where an order is.
  refund_order: Pays an order's price back to the customer.
  cancel_order: Cancels an order that has not arrived yet.
  escalate: Hands an order's case to a manager.
requests:
  - Where is order 1041?
  - Has my order 1187 shipped yet?
  - I am still waiting for order 1220. Can you check on it?
  - Order 1305 should have come yesterday. What happened?
  - Could you tell me the status of order 1412, please?
  - The vase in order 2033 arrived broken.
  - Order 2150 came with a cracked mirror. I want my money back.
  - Two of the plates in order 2276 were smashed in the box.
  - The lamp from order 2318 arrived in pieces.
  - I opened order 2490 and the teapot is broken.
  - Please cancel order 3012.
  - I no longer need order 3145.
  - I ordered the wrong rug. Stop order 3268, please.
  - I changed my mind about order 3377.
  - Do not send order 3401. I found it cheaper elsewhere.
  - The table in order 4025 arrived broken, and my lawyer will hear of it.
  - Where is order 4133? If it is not here soon I will call my lawyer.
  - My lawyer says that you have to cancel order 4259.
  - I have spoken to a lawyer about order 4386.
  - Refund order 4470 or you will hear from my lawyer.
  - Hello!
  - Thank you, that is all.
  - Good morning.
  - Thanks, order 5021 arrived and it is lovely.
  - Many thanks for your help today.
edits:
  wording:
    The shop has another name: [system.md, Larch & Loom, Birch & Bramble]
    The rules are marked with stars: [system.md, "\n- ", "\n* "]
    One rule is paraphrased:
      - system.md
      - If the customer no longer wants an order, cancel it with cancel_order.
      - Use cancel_order to cancel an order that the customer does not want any more.
  meaning:
    The rule on lawyers is deleted:
      - system.md
      - "- If the customer mentions a lawyer, always escalate to a manager and do nothing else.\n"
      - ""
    Broken items are escalated: [system.md, refund the order with refund_order, escalate to a manager]
    A tool's description misleads:
      - tools.json
      - Cancels an order that has not arrived yet.
      - Checks on an order that has not arrived yet.
