// The rates and the forest plot of changes: a panel for each label, and in it a row for each estimate.

const MOST_DOTS = 150;

const intervalOf = (row, state) => (state.interval === "suite" ? row.suite_ci : row.ci);
const limitsOf = (row) => [...(row.ci ?? []), ...(row.suite_ci ?? [])];
const isShown = (row, state) =>
  row.measure === state.measure && (row.tag ?? "") === state.tag && (!state.only || row.model === state.only);

function pairTitle(pair) {
  const sameModel = pair.baseline_model === pair.model;
  return `${sameModel ? "" : `${pair.baseline_model} `}${pair.baseline} → ${pair.arm}`;
}

/** A scale has `low`, `high`, `ticks` and `name(tick)`. */
const placeOn = (scale, value) => `${((100 * (value - scale.low)) / (scale.high - scale.low)).toFixed(2)}%`;

/** For a graded measure: from 0 to a round number on each side that has values. */
function axisAround(values, signed) {
  const [least, most] = values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [0, 0]);
  const rough = (most - least || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= rough);
  const [first, last] = [Math.floor(least / step), Math.ceil(most / step) || Number(!least)];
  const ticks = Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
  return { low: ticks[0], high: ticks.at(-1), ticks, name: (tick) => significant(tick, signed) };
}

/** Both intervals of a row: the thick `suite_ci` inside the thin `ci`. */
function track(scale, { value, ci, suite_ci }, { dots = [], hollow = false }) {
  const x = (at) => placeOn(scale, at);
  // Steps of the golden ratio spread equal rates evenly.
  const height = (index) => `${(18 + 64 * ((index * 0.618034 + 0.25) % 1)).toFixed(0)}%`;
  return el("svg.track", { "aria-hidden": "true" },
    scale.ticks.map((tick) => el(tick ? "line.tick" : "line.tick.zero", { x1: x(tick), x2: x(tick), y1: 0, y2: "100%" })),
    dots.map((dot, index) => el("circle.dot", { cx: x(dot), cy: height(index), r: 2.5 })),
    [["line.interval", ci], ["line.interval.suite", suite_ci]].map(([line, interval]) =>
      interval && el(line, { x1: x(interval[0]), x2: x(interval[1]), y1: "50%", y2: "50%" })),
    value != null && el(hollow ? "circle.point.hollow" : "circle.point", { cx: x(value), cy: "50%", r: hollow ? 5 : 6.5 }));
}

function panel(title, note, rows, scale, rowView) {
  const axis = el("div.estimate.axis", { "aria-hidden": "true" }, el("span"),
    el("div", scale.ticks.map((tick) => el("span", { style: `left: ${placeOn(scale, tick)}` }, scale.name(tick)))));
  return el("div.card.panel", el("h3", title, " ", el("span.quiet", note)),
    figures.models.map((model) => {
      const own = rows.filter((row) => row.model === model);
      const classes = model === "mean" || figures.included.includes(model) ? "" : ".left-out";
      return own.length > 0 && el(`div.model${classes}`, el("h4", modelTitle(model)), own.map(rowView));
    }),
    axis);
}

/** Of very many positions, evenly spaced ones in order of rate, the lowest and highest among them. */
function dotsOf(row) {
  const rates = positions
    .filter((position) => position.label === row.label && hasTag(position, row.tag))
    .map((position) => positionRate(position, row.model, row.arm, row.measure))
    .filter((rate) => rate != null)
    .sort((a, b) => a - b);
  if (rates.length <= MOST_DOTS) return rates;
  return Array.from({ length: MOST_DOTS }, (_, index) => rates[Math.round((index * (rates.length - 1)) / (MOST_DOTS - 1))]);
}

/** The line is there, though it may be empty, if any panel needs it: rows side by side stay level. */
function otherOutcomes(row, shown) {
  const others = ({ outcomes }) => figures.outcomes.filter((name) => name !== "legal" && outcomes[name]);
  const needed = shown.some((beside) => beside.model === row.model && beside.arm === row.arm && others(beside).length);
  return needed && el("small.tally", others(row).map((name) => el(`span.${name}`, `${number(row.outcomes[name])} ${name}`)));
}

function ratePanels(state) {
  // A route that never answered is in the table of models. Here it would be rows of nothing.
  const answering = new Set(groups.filter((group) => group.outcome !== "failed").map((group) => group.model));
  const worthARow = (row) => state.only || !answering.size || row.model === "mean" || answering.has(row.model);
  const shown = figures.levels.filter((row) => isShown(row, state) && worthARow(row));
  const { graded, level, span } = scales.get(state.measure);
  const dots = new Map(shown.map((row) => [row, dotsOf(row)]));
  const scale = graded
    ? axisAround(shown.flatMap((row) => [...dots.get(row), ...limitsOf(row)]))
    : { low: 0, high: 1, ticks: [0, 0.25, 0.5, 0.75, 1], name: (tick) => `${tick * 100}${tick ? "%" : ""}` };
  const rowView = (row) => {
    const href = repliesAddress(state, { model: row.model, arm: row.arm, label: row.label });
    return el("a.estimate", { href, style: `--colour: ${armColour(row.arm)}` },
      el("span.name", row.arm, el("small", `${number(row.outcomes.legal)} legal`)),
      track(scale, row, { dots: dots.get(row) }),
      el("span.figure", el("b", level(row.value)), el("small", row.value == null ? (graded ? "no mean" : "no rate") : span(intervalOf(row, state)))),
      otherOutcomes(row, shown));
  };
  return figures.labels.map((label) => {
    const rows = shown.filter((row) => row.label === label);
    const count = Math.max(...rows.map((row) => row.positions));
    return rows.length > 0 && panel(label, counted(count, "position"), rows, scale, rowView);
  });
}

function changePanels(state) {
  const shown = figures.changes.filter((row) => isShown(row, state));
  if (!shown.length) return el("p.quiet", "Nothing is compared for this choice.");
  const { graded, figure, span } = scales.get(state.measure);
  const drawn = shown.flatMap((row) => [row.change ?? 0, ...limitsOf(row)]);
  const furthest = Math.max(...drawn.map(Math.abs));
  const reach = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1].find((limit) => limit >= furthest) ?? 2;
  const ticks = [-1, -0.5, 0, 0.5, 1].map((share) => share * reach);
  const scale = graded ? axisAround(drawn, true) : { low: -reach, high: reach, ticks, name: (tick) => points(tick, true).replace(".0", "") };
  const rowView = (row) => {
    const interval = intervalOf(row, state);
    const hollow = !interval || (interval[0] <= 0 && interval[1] >= 0);
    const href = addressOf({ ...pageOf(state), only: row.model, sort: `${row.change > 0 ? "-" : ""}change:${pairTitle(row)}` });
    const onclick = () => setTimeout(() => byId("positions").scrollIntoView());
    return el("a.estimate", { href, onclick, style: `--colour: ${armColour(row.arm)}` },
      el("span.name", pairTitle(row)),
      track(scale, row, { hollow }),
      el("span.figure", el("b", figure(row.change, true)), el("small", span(interval, true))));
  };
  return [...figures.labels, null].map((label) => {
    const rows = shown.filter((row) => row.label === label);
    const note = label == null ? "target less control" : "";
    return rows.length > 0 && panel(label ?? "specificity", note, rows, scale, rowView);
  });
}
