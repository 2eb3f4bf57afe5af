// Labelling a suite, one position at a time.

let drawn; // the id of the position on show, so that its folds stay as they are while its actions are picked

const order = (name, more) => ({ version, place }) => ({ do: name, version, place, ...more });
const step = (by) => (shown) => order("show", { place: shown.place + by })(shown);

function patternView(pattern, index) {
  const toggle = (kind, key) => el("button", {
    type: "button", id: `${kind}-${index}`, "aria-pressed": String(pattern[kind]), "aria-label": `${kind}: ${pattern.text}`,
    "aria-keyshortcuts": key, onclick: () => send(order(kind, { pattern: index })),
  }, kind, key && el("kbd", key));
  return el("div.pattern",
    el("span", { title: pattern.text }, pattern.recorded && el("span.chip", "recorded"), " ", el("code", pattern.text), " ", el("span.quiet", pattern.name)),
    toggle("watched", pattern.key), toggle("right", false));
}

const cautionsView = ({ cautions }) => cautions.map((caution) => el("p.caution", caution));

function watchingView({ position, suggested }) {
  if (position.watch.length) return actionsView("Watched", position.watch);
  if (suggested) return actionsView("Unless you pick another below, it will watch", [suggested]);
  return el("p.actions", "Pick the watched action below first.");
}

function show(shown) {
  const { position, place, total } = shown;
  showCount(total - shown.left, total, shown.left ? "labelled" : "labelled. All done, and saved.");
  fill(byId("counts"), shown.counts.map(([label, count]) => `${number(count)} ${label}`).join(" · "));
  for (const label of ["target", "control", "skip"]) byId(label).ariaPressed = shown.label === label;
  byId("back").ariaDisabled = place === 0;
  byId("forward").ariaDisabled = place === total - 1;
  byId("undo").ariaDisabled = !shown.can_undo;
  fill(byId("watching"), watchingView(shown), cautionsView(shown));
  fill(byId("patterns"), shown.patterns.map(patternView));
  if (drawn !== shown.id) {
    showAnew(
      el("h1", { id: "heading" }),
      positionView({ ...position, watch: [], recorded: [] }),
      el("div.card.decision", lastWords(position.messages), el("div.caps", "What was recorded"), shown.reply.length > 0 && chatView(shown.reply),
        actionsView("Action", position.recorded) || el("p.quiet", "No action was recorded here.")));
    byId("patterns").scrollTop = 0;
  }
  drawn = shown.id;
  fill(byId("heading"), el("span", { id: "name" }, shown.id), el("span.chip.strong", shown.label),
    shown.tags.map((tag) => el("span.chip", tag)), el("span.quiet", `${number(place + 1)} of ${number(total)}`));
}

wire({
  ...Object.fromEntries(["target", "control", "skip", "remove", "undo"].map((name) => [name, order(name)])),
  back: step(-1),
  forward: step(1),
});
