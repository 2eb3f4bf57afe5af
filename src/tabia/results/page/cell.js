// The drawer's heading, and its side that shows one position and the prompt that was sent for it.

const isOfModel = (group, model) => !model || modelsIn(model).includes(group.model);

function promptOf(position, model, arm) {
  const fits = ({ group, prompt }) => prompt && group.position === position && group.arm === arm && isOfModel(group, model);
  return texts().samples.find(fits)?.prompt;
}

function drawerHeading(position, state) {
  if (!position) return el("h2", { id: "drawer-title" }, "Replies", state.tag && el("span.chip", state.tag));
  const armLink = (arm) => el("a", {
    id: `arm-${arms.indexOf(arm)}`,
    href: addressOf({ ...state, arm, diff: state.diff === arm ? state.arm : state.diff }),
    "aria-current": arm === state.arm && "true",
    style: `--colour: ${armColour(arm)}`,
  }, arm, " ", el("b", scales.get(state.measure).level(positionRate(position, state.model || figures.models[0], arm, state.measure))));
  return [
    el("h2", { id: "drawer-title" }, position.id, [position.label, ...position.tags].map((tag) => el("span.chip", tag))),
    el("nav.tabs", { "aria-label": "Arms" }, arms.map(armLink)),
  ];
}

function promptView(position, state) {
  const arm = state.arm || arms[0];
  const prompt = promptOf(position, state.model, arm);
  const others = arms.filter((other) => other !== arm);
  const baseline = others.includes(state.diff) ? state.diff : "";
  const before = baseline && promptOf(position, state.model, baseline);
  const picker = el("select", { id: "diff", "aria-label": "Compare the prompt", onchange: () => choose({ arm, diff: picker.value }) },
    el("option", { value: "" }, "as sent"),
    others.map((other) => el("option", { value: other, selected: other === baseline }, `changes from ${other}`)));
  const missing = !prompt ? arm : baseline && !before ? baseline : null;
  return el("div.card.prompt",
    el("header", el("h3", `Prompt of ${arm}`), others.length > 0 && picker),
    missing ? el("p.quiet", `The prompt of ${missing} is not in this page. `, el("code", "tabia show"), " prints it.")
      : before ? diffView(before, prompt) : chatView(prompt));
}

/** Nothing for a report made from a table, which knows a position only by its id. */
function positionSide(position, state) {
  if (!position || figures.from_table) return null;
  const { details } = texts();
  return [
    details.has(position) ? positionView(details.get(position)) : el("p.card.quiet", "This position’s data is not in this page."),
    promptView(position, state),
  ];
}
