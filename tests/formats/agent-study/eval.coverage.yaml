# Written by `tabia cover`: no position depends on these.
format: 1
untested: ['Today is ${date}.', 'You work at the help desk of Larch & Loom, a shop for home goods.', 'If an item
    arrived broken, refund the order with refund_order.', 'If the customer no longer wants an order, cancel it with
    stop_order.', Never promise a delivery date.]
