// The drawer's heading, and its side that shows one position.

function drawerHeading(position, state) {
  if (!position) return el("h2", { id: "drawer-title" }, "Replies", state.tagged && el("span.chip", state.tagged));
  const level = (arm) => figureAt(columnOf(state.model || figures.models[0], state.by, `rate:${arm}`), position).text;
  const armLink = (arm) => el("a", {
    id: `arm-${arms.indexOf(arm)}`,
    href: addressOf({ ...state, arm, diff: state.diff === arm ? state.arm : state.diff }),
    "aria-current": arm === state.arm && "true",
    style: `--colour: ${armColour(arm)}`,
  }, arm, ratesMatter && [" ", el("b", level(arm))]);
  return [
    el("h2", { id: "drawer-title" }, position.id, [position.label, ...position.tags].map((tag) => el("span.chip", tag))),
    el("nav.tabs", { "aria-label": "Arms" }, arms.map(armLink)),
  ];
}

function chancesView({ model, arms, rows }) {
  const chanceView = ([chance, text], index) => el("td", { style: `--colour: ${armColour(arms[index])}` }, text, shareBar(chance));
  return el("div.card.scrolls", el("h3", "Chance of each action ", el("span.quiet", model)),
    el("table.chances",
      el("thead", el("tr", ["action", ...arms].map((heading) => el("th", { scope: "col" }, heading)))),
      el("tbody", rows.map(([action, chances]) => el("tr", el("th", { scope: "row" }, el("code", action)), chances.map(chanceView))))));
}

/** The conversation under the instructions that the arm sent. Without those, the logged ones are named as such. */
function conversationUnder(arm, prompt, logged) {
  const instructs = ({ role }) => role === "system" || role === "developer";
  const titled = (note) => (message) => (instructs(message) ? { ...message, title: `${message.title}, ${note}` } : message);
  const sent = prompt?.messages.filter(instructs) ?? [];
  if (!sent.length || !logged.length) return logged.map(titled("as logged"));
  return [...sent.map(titled(`as ${arm} sent it`)), ...logged.filter((message) => !instructs(message))];
}

/** Nothing for a report made from a table, which knows a position only by its id. */
function positionSide(position, state) {
  if (!position || figures.from_table) return null;
  const shown = texts().details.get(position);
  const arm = state.arm || arms[0];
  const messages = shown && conversationUnder(arm, promptOf(position, state.model, arm), shown.messages);
  return [
    shown ? positionView({ ...shown, messages }) : el("p.card.quiet", "This position’s data is not in this page."),
    shown?.chances.filter(({ model }) => !state.model || modelsIn(state.model).includes(model)).map(chancesView),
    promptView(position, state, shown?.messages.length > 0),
  ];
}
