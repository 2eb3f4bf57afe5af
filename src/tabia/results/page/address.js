// All that the reader has chosen is in the address, after the `#`, so that any view can be linked to.
// Each step that changes what is seen is one entry in the browser's history.

// `only` is a model, `gate` the place of the one whose positions the grid shows, and `at` a section.
const PAGE_KEYS = ["measure", "only", "tag", "interval", "sort", "gate", "at"];
// `by` and `tagged` are the drawer's own measure and tag, so that nothing in it moves the page beneath.
// `first` is the action or the outcome whose replies lead the list.
const DRAWER_KEYS = ["view", "position", "model", "arm", "label", "tagged", "outcome", "by", "holds", "search", "diff", "first"];

const keysIn = (hash) => Object.fromEntries(new URLSearchParams(hash.slice(1)));
const pageOf = (state) => Object.fromEntries(PAGE_KEYS.map((key) => [key, state[key]]));
const opensDrawer = (state) => Boolean(state.view || state.position);

/** Every key, with the default in place of whatever this report does not have. */
function stateOf(keys) {
  const state = Object.fromEntries([...PAGE_KEYS, ...DRAWER_KEYS].map((key) => [key, keys[key] ?? ""]));
  if (!measures.includes(state.measure)) state.measure = figures.headline;
  if (!measures.includes(state.by)) state.by = opensDrawer(state) ? state.measure : "";
  if (!figures.models.includes(state.only)) state.only = "";
  const gate = figures.gates[state.gate];
  if (!["measure", "only", "tag"].every((key) => gate?.[key] === state[key])) state.gate = "";
  return state;
}

const chosen = () => stateOf(keysIn(location.hash));

function addressOf(state) {
  const defaults = { measure: figures.headline, by: state.measure };
  return `#${new URLSearchParams(Object.entries(state).filter(([key, value]) => value && value !== defaults[key]))}`;
}

/** A link's own keys are kept even if empty, since following it lays them over the page as it then stands. */
const linkTo = (state, keys) => `#${new URLSearchParams({ ...keysIn(addressOf({ ...pageOf(state), at: "" })), ...keys })}`;

const repliesLink = (state, keys) => linkTo(state, keys.position ? keys : { view: "replies", tagged: state.tag, ...keys });

/** With `amend`, the step joins the one before it, as the letters of a search do. */
function go(keys, amend = false) {
  const address = addressOf(stateOf(keys));
  history[amend || address === addressOf(chosen()) ? "replaceState" : "pushState"]({ seen: true }, "", address);
  dispatchEvent(new Event("choice"));
}

const choose = (changes, amend) => go({ ...chosen(), ...changes }, amend);

function sectionInView() {
  const begun = (section) => !section.hidden && section.getBoundingClientRect().top < innerHeight / 3;
  return [...document.querySelectorAll("main > section[id]")].findLast(begun)?.id ?? "";
}

/** Gives a form's <select> its choices, as values or [value, text] pairs. One with nothing to choose is hidden. */
function offer(form, name, choices) {
  const select = fill(form.elements[name], choices.map((choice) => {
    const [value, text] = Array.isArray(choice) ? choice : [choice, choice];
    return el("option", { value }, text);
  }));
  select.parentElement.hidden = choices.length < 2;
  select.addEventListener("change", () => choose({ [name]: select.value, at: sectionInView() }));
}

/** An address may choose what no list offers, such as several outcomes. That becomes a choice too. */
function showChoices(form, state) {
  for (const control of form.elements) {
    const value = state[control.name];
    if (!control.name || control.value === value) continue;
    if (control.options && ![...control.options].some((option) => option.value === value)) {
      control.append(el("option", { value }, value.replaceAll(",", ", ")));
    }
    control.value = value;
  }
}
