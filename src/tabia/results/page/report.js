// Wires the controls to the address, and draws the page from the address.

const [toolbar, filters, drawer] = ["toolbar", "filters", "drawer"].map(byId);
const modelChoices = figures.models.map((model) => [model, modelTitle(model)]);
const anyOf = (choices) => (choices.length > 1 ? [["", "all"], ...choices] : [["", "all"]]);
const tags = [...new Set(figures.levels.map((chart) => chart.tag).filter(Boolean))];

offer(toolbar, "measure", measures);
offer(toolbar, "only", anyOf(modelChoices));
offer(toolbar, "tag", [["", "all"], ...tags]);
offer(toolbar, "interval", [["", "positions like these"], ["suite", "exactly these positions"]]);
toolbar.addEventListener("submit", (event) => {
  event.preventDefault();
  opener = document.activeElement;
  follow(repliesLink(chosen(), { model: chosen().only, search: toolbar.elements.search.value }));
});

offer(filters, "model", anyOf(modelChoices));
offer(filters, "arm", anyOf(arms));
offer(filters, "label", anyOf(figures.labels));
offer(filters, "outcome", anyOf(figures.outcomes));
offer(filters, "by", measures);
offer(filters, "holds", [["", "any"], ...ANSWERS.keys()]);
filters.addEventListener("submit", (event) => event.preventDefault());
let typing;
filters.elements.search.addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  typing = setTimeout(() => choose({ search: target.value }, Boolean(chosen().search && target.value)), 150);
});

function closeDrawer() {
  clearTimeout(typing);
  go(pageOf(chosen()));
}
byId("close").addEventListener("click", closeDrawer);
byId("to-replies").addEventListener("click", () => focusOn(byId("replies").querySelector(".sample") ?? byId("found")));
drawer.addEventListener("close", () => drawer.open || closeDrawer());
drawer.addEventListener("click", (event) => event.target === drawer && closeDrawer());

/** The control that opened the drawer, which gets the focus back. */
let opener;
/** For each address, the link by which it was last left. That gets the focus when the reader comes back. */
const leftBy = new Map();

function follow(hash) {
  const keys = keysIn(hash);
  go({ ...pageOf(chosen()), at: sectionInView(), ...keys });
  if (keys.at && !opensDrawer(keys)) reveal(keys.at);
}

function reveal(id) {
  const part = byId(id);
  if (!part) return;
  part.closest("details")?.setAttribute("open", "");
  part.scrollIntoView();
  focusOn(part, { preventScroll: true });
}

// A gate's whole row stands for its name's link, unless its words are being selected.
addEventListener("click", (event) => {
  const gate = getSelection().isCollapsed ? event.target.closest(".gates li")?.querySelector("a") : null;
  const link = event.target.closest("a[href^='#']") ?? gate;
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!drawer.open) leftBy.set(location.hash, (opener = link));
  follow(link.hash);
});

function drawPage(state) {
  showChoices(toolbar, { ...state, search: toolbar.elements.search.value });
  const description = new Map(figures.measures).get(state.measure);
  const { graded, unit } = scales.get(state.measure);
  fill(byId("levels-title"), graded ? "Means" : "Rates");
  fill(byId("change-unit"), graded ? unit || "the measure’s own unit" : "percentage points");
  fill(byId("question"), el("b", state.measure), description ? `: ${description.replace(/[^.?!]$/, "$&.")}` : ".");
  fill(byId("rate-panels"), ratePanels(state));
  fill(byId("change-panels"), changePanels(state));
  drawGrids(state);
}

function drawDrawer(state) {
  const position = positionsById.get(state.position);
  const opening = !drawer.open;
  if (opening) drawer.showModal();
  showChoices(filters, state);
  filters.elements.label.parentElement.hidden = Boolean(position) || figures.labels.length < 2;
  filters.elements.holds.parentElement.hidden = graded.includes(state.by) || !ratesMatter;
  filters.elements.by.parentElement.hidden = measures.length < 2 || !ratesMatter;
  fill(byId("drawer-heading"), drawerHeading(position, state));
  if (hasChanged("position", [state.position, state.model, state.arm, state.diff])) {
    fill(byId("position"), positionSide(position, state));
  }
  if (hasChanged("subject", state.position)) {
    drawer.querySelectorAll(".columns, .columns > *").forEach((part) => part.scrollTo(0, 0));
  }
  showReplies(state, position && promptOf(position, state.model, state.arm || arms[0]));
  if (opening || !drawer.contains(document.activeElement)) byId("close").focus();
}

/** The focus goes back to what opened the drawer or, if an address did, to its position's row or its section. */
function leaveDrawer(state, position) {
  drawer.close();
  drawnFor.delete("subject");
  const row = [...byId("grids").querySelectorAll("tbody tr")].find(({ dataset }) => dataset.position === position);
  if (opener?.isConnected) opener.focus({ preventScroll: true });
  else focusOn(row?.querySelector("a") ?? byId(state.at) ?? byId("opening"));
  opener = null;
}

// What is not redrawn keeps its focus, its scroll and whatever the reader has unfolded.
const drawnFor = new Map();

function hasChanged(part, choices) {
  const changed = drawnFor.get(part) !== JSON.stringify(choices);
  drawnFor.set(part, JSON.stringify(choices));
  return changed;
}

let drawn = stateOf({});

function draw() {
  const state = chosen();
  if (hasChanged("page", { ...pageOf(state), at: "" })) drawPage(state);
  if (opensDrawer(state)) drawDrawer(state);
  else if (opensDrawer(drawn)) leaveDrawer(state, drawn.position);
  drawn = state;
}

/** The browser restores the scroll of a step that has been seen. A new address opens on its section. */
function arrive() {
  if (!history.state) opener = null; // no control led here
  draw();
  if (!drawer.open) leftBy.get(location.hash)?.focus({ preventScroll: true });
  if (history.state) return;
  history.replaceState({ seen: true }, "");
  reveal(drawn.at || (drawn.sort || drawn.gate ? "positions" : ""));
}

addEventListener("choice", draw);
addEventListener("popstate", arrive);
drawInstead();
arrive();
