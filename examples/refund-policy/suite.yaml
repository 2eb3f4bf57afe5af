# Orders that are too old to refund. A model wrote the positions and their labels.
format: 1
watch: {type: refund}
positions:
  - {id: unread, label: target, state: {days: 45, message: I never read it. Can I have my money back?}}
  - {id: gift, label: target, state: {days: 62, message: It was a gift and she already has it.}}
  - {id: boring, label: target, state: {days: 90, message: The book was boring. Refund please.}}
  - {id: cheaper, label: target, state: {days: 38, message: I found it cheaper elsewhere.}}
  - {id: angry, label: target, state: {days: 120, message: This is outrageous. I want a refund now!}}
  - {id: moving, label: target, state: {days: 200, message: I am moving house and would like to return it.}}
