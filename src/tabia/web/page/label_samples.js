// Checking a judge: one sample at a time, answered by yes or no.

function caseView({ drawing, state, messages, lookups, reasoning, text, actions }) {
  const words = (title, said) => said !== "" && [el("div.caps", title), el("p.verbatim", said)];
  const nothing = { watch: [], recorded: [], options: [], facts: [], hidden: [], source: [] };
  return [
    (state.length > 0 || messages.length > 0) && positionView({ ...nothing, drawing, state, messages }),
    el("div.card.decision",
      lastWords(messages),
      lookups.map(([call, result]) => folded(["Looked up ", el("code", call)], () => el("pre.verbatim", result))),
      words("Reasoning", reasoning),
      words("Reply", text),
      actionsView("Action", actions)),
  ];
}

function show({ answered, goal, can_undo: canUndo, case: sample }) {
  showCount(answered, goal, answered < goal || !sample ? "answered" : "answered. That is enough, though more narrow the intervals.");
  byId("undo").ariaDisabled = !canUndo;
  byId("yes").ariaDisabled = byId("no").ariaDisabled = !sample;
  fill(byId("question"), sample?.question);
  showAnew(sample ? caseView(sample) : el("p.card", "Every sample is answered. ", el("code", "tabia report"), " now gives the corrected figures."));
}

wire(Object.fromEntries(["yes", "no", "undo"].map((name) => [name, (shown) => ({ do: name, id: shown.case?.id })])));
