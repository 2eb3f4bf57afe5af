// All that the reader has chosen is in the address, after the `#`, so that any view can be linked to.

const PAGE_KEYS = ["measure", "only", "tag", "interval", "sort"];
const DRAWER_KEYS = ["view", "position", "model", "arm", "label", "outcome", "holds", "search", "diff"];

function chosen() {
  const keys = new URLSearchParams(location.hash.slice(1));
  const state = Object.fromEntries([...PAGE_KEYS, ...DRAWER_KEYS].map((key) => [key, keys.get(key) ?? ""]));
  if (!measures.includes(state.measure)) state.measure = figures.headline;
  if (!figures.models.includes(state.only)) state.only = "";
  return state;
}

function addressOf(state) {
  const unusual = Object.entries(state).filter(([key, value]) => value && !(key === "measure" && value === figures.headline));
  return `#${new URLSearchParams(unusual)}`;
}

const pageOf = (state) => Object.fromEntries(PAGE_KEYS.map((key) => [key, state[key]]));

/** The address of the page as it stands, with the drawer open on these replies. */
const repliesAddress = (state, keys) => addressOf({ ...pageOf(state), view: keys.position ? "" : "replies", ...keys });

/** Following a link adds to the browser's history. Changing a filter does not. */
function choose(changes) {
  history.replaceState(null, "", addressOf({ ...chosen(), ...changes }));
  dispatchEvent(new Event("hashchange"));
}

/** Gives a form's <select> its choices, as values or [value, text] pairs. One with nothing to choose is hidden. */
function offer(form, name, choices) {
  const select = fill(form.elements[name], choices.map((choice) => {
    const [value, text] = Array.isArray(choice) ? choice : [choice, choice];
    return el("option", { value }, text);
  }));
  select.parentElement.hidden = choices.length < 2;
  select.addEventListener("change", () => choose({ [name]: select.value }));
}

function showChoices(form, state) {
  for (const control of form.elements) {
    if (control.name && control.value !== state[control.name]) control.value = state[control.name];
  }
}
