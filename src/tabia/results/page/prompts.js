// The prompt that was sent for a position, as it is or as a diff from another arm's.

/** The cell's first. Where several models are shown, that of the first of them. */
function promptOf(position, model, arm) {
  const [first] = modelsIn(model || figures.models[0]);
  const fits = ({ group, prompt }) => prompt && group.position === position && group.arm === arm && group.model === first;
  return texts().samples.find(fits)?.prompt;
}

function runView([tag, text], reversed) {
  if (tag === "same") return text;
  if (tag !== "folded") return el((tag === "ins") !== reversed ? "ins" : "del", text);
  const unfold = ({ target }) => {
    const words = el("span", text);
    target.replaceWith(words);
    focusOn(words);
  };
  return el("button.skipped", { type: "button", onclick: unfold }, `${counted(text.length, "character")} the same`);
}

/** The page holds each diff one way round. */
function diffView(before, after) {
  const { diffs } = texts();
  const forward = diffs.get(`${before.number} ${after.number}`);
  const parts = forward ?? diffs.get(`${after.number} ${before.number}`);
  if (!parts) return el("p.quiet", "This diff is not in this page, which would be too large. ", el("code", "tabia show"), " prints both prompts.");
  return el("div.diff",
    parts.map(([heading, runs]) => [el("div.caps", heading), el("pre.verbatim", runs.map((run) => runView(run, !forward)))]),
    el("p.quiet", parts.length ? "The rest is the same." : "They are the same."));
}

/** `repeats` says that the position's conversation stands above, so the prompt can stay folded. */
function promptView(position, state, repeats) {
  const arm = state.arm || arms[0];
  const prompt = promptOf(position, state.model, arm);
  const others = arms.filter((other) => other !== arm);
  const baseline = others.includes(state.diff) ? state.diff : "";
  const before = baseline && promptOf(position, state.model, baseline);
  const picker = el("select", { id: "diff", "aria-label": "Compare the prompt", onchange: () => choose({ arm, diff: picker.value }) },
    el("option", { value: "" }, "as sent"),
    others.map((other) => el("option", { value: other, selected: other === baseline }, `changes from ${other}`)));
  const missing = !prompt ? arm : baseline && !before ? baseline : null;
  const body = () => {
    if (missing) return el("p.quiet", `The prompt of ${missing} is not in this page. `, el("code", "tabia show"), " prints it.");
    if (before) return diffView(before, prompt);
    return repeats ? folded("All that was sent", () => chatView(prompt.messages)) : chatView(prompt.messages);
  };
  return el("div.card.prompt", el("header", el("h3", `Prompt of ${arm}`), others.length > 0 && picker), body());
}
