// Draws the position of `chat.py`. Needs drawing.js and chat.js, and the three styles of the same names.

const actionsView = (title, actions) =>
  actions.length > 0 && el("p.actions", `${title}: `, actions.map((action) => [el("code", action), " "]));

function positionView(shown) {
  const part = (title, parts, view, open) => parts.length > 0 && el("details", { open }, el("summary", title), view(parts));
  const optionsView = (options) => el("ol.options", options.map(([action, name]) =>
    el("li", el("code", action), " ", el("span.quiet", name))));
  return el("div.card.position",
    shown.drawing && drawingView(shown.drawing),
    part("State", shown.drawing ? [] : shown.state, dataView, true),
    part("Conversation", shown.messages, chatView, !shown.state.length),
    actionsView("Recorded", shown.recorded),
    actionsView("Watched", shown.watch),
    el("div.folds",
      part("State", shown.drawing ? shown.state : [], dataView),
      part(counted(shown.options.length, "option"), shown.options, optionsView),
      part("Facts", shown.facts, dataView),
      part("Hidden from the model", shown.hidden, dataView),
      part("Source", shown.source, dataView)));
}
