// Wires the controls to the address, and draws the page from the address.

const [toolbar, filters, drawer] = ["toolbar", "filters", "drawer"].map(byId);
const modelChoices = figures.models.map((model) => [model, modelTitle(model)]);
const anyOf = (choices) => (choices.length > 1 ? [["", "all"], ...choices] : [["", "all"]]);
const tags = [...new Set(figures.levels.map((row) => row.tag).filter(Boolean))];

offer(toolbar, "measure", measures);
offer(toolbar, "only", anyOf(modelChoices));
offer(toolbar, "tag", [["", "all"], ...tags]);
offer(toolbar, "interval", [["", "positions like these (ci)"], ["suite", "exactly these (suite_ci)"]]);
toolbar.addEventListener("submit", (event) => {
  event.preventDefault();
  location.hash = repliesAddress(chosen(), { model: chosen().only, search: toolbar.elements.search.value });
});

offer(filters, "model", anyOf(modelChoices));
offer(filters, "arm", anyOf(arms));
offer(filters, "label", anyOf(figures.labels));
offer(filters, "outcome", anyOf(figures.outcomes));
offer(filters, "measure", measures);
offer(filters, "holds", [["", "any"], ...ANSWERS.keys()]);
filters.addEventListener("submit", (event) => event.preventDefault());
let typing;
filters.elements.search.addEventListener("input", (event) => {
  clearTimeout(typing);
  typing = setTimeout(() => choose({ search: event.target.value }), 150);
});

function closeDrawer() {
  clearTimeout(typing);
  choose(Object.fromEntries(DRAWER_KEYS.map((key) => [key, ""])));
}
byId("close").addEventListener("click", closeDrawer);
drawer.addEventListener("close", () => drawer.open || closeDrawer());
drawer.addEventListener("click", (event) => event.target === drawer && closeDrawer());

// A link to a section scrolls there and keeps the choices, which are in the address too.
for (const link of document.querySelectorAll(".masthead nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    byId(link.hash.slice(1)).scrollIntoView();
  });
}

// The links that were written into the page cannot know what the reader has chosen since.
for (const link of document.querySelectorAll("#models a, #quotes a")) {
  const keys = Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
  link.addEventListener("click", () => (link.hash = repliesAddress({ ...chosen(), tag: "" }, keys)));
}

function drawPage(state) {
  showChoices(toolbar, { ...state, search: toolbar.elements.search.value });
  const description = new Map(figures.measures).get(state.measure);
  const { graded, unit } = scales.get(state.measure);
  fill(byId("levels-title"), graded ? "Means" : "Rates");
  fill(byId("change-unit"), graded ? unit || "the measure’s own unit" : "percentage points");
  fill(byId("question"), el("b", state.measure), description ? `: ${description.replace(/[^.?!]$/, "$&.")}` : ".");
  fill(byId("rate-panels"), ratePanels(state));
  fill(byId("change-panels"), changePanels(state));
  fill(byId("grid-of"), `Each position’s ${graded ? "mean" : "rate"} of `, el("b", state.measure), `: ${modelTitle(gridModel(state))}.`);
  fill(byId("grids"), figures.labels.map((label, index) => gridTable(label, index, state)));
}

function drawDrawer(state) {
  const position = positionsById.get(state.position);
  showChoices(filters, state);
  filters.elements.label.parentElement.hidden = Boolean(position) || figures.labels.length < 2;
  filters.elements.holds.parentElement.hidden = graded.includes(state.measure);
  fill(byId("drawer-heading"), drawerHeading(position, state));
  if (hasChanged("position", [state.position, state.model, state.arm, state.diff])) {
    fill(byId("position"), positionSide(position, state));
  }
  showReplies(state, position && promptOf(position, state.model, state.arm || arms[0]));
  if (!drawer.open) drawer.showModal();
  if (hasChanged("subject", state.position)) {
    drawer.querySelectorAll(".columns, .columns > *").forEach((part) => part.scrollTo(0, 0));
    if (!drawer.contains(document.activeElement)) byId("close").focus();
  }
}

// What is not redrawn keeps its focus, its scroll and whatever the reader has unfolded.
const drawnFor = new Map();

function hasChanged(part, choices) {
  const changed = drawnFor.get(part) !== JSON.stringify(choices);
  drawnFor.set(part, JSON.stringify(choices));
  return changed;
}

function draw() {
  const state = chosen();
  if (hasChanged("page", pageOf(state))) drawPage(state);
  if (state.view || state.position) drawDrawer(state);
  else drawer.close();
}

addEventListener("hashchange", draw);
draw();
