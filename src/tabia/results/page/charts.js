// The rates and the forest plot of changes: a panel for each label, and in it a row for each estimate.

const MOST_DOTS = 150;

const intervalName = (state) => (state.interval === "suite" ? "suite_ci" : "ci");

function chartOf(charts, state) {
  const { axis, rows = [] } = charts.find(({ measure, tag }) => measure === state.measure && tag === state.tag) ?? {};
  return { ticks: axis?.ticks, shown: rows.filter((row) => !state.only || row.model === state.only) };
}

const placeOn = (ticks, value) => `${((100 * (value - ticks[0][0])) / (ticks.at(-1)[0] - ticks[0][0])).toFixed(2)}%`;

/** Both intervals of a row: the thick `suite_ci` inside the thin `ci`. */
function track(ticks, { value, ci, suite_ci }, { dots = [], hollow = false }) {
  const x = (at) => placeOn(ticks, at);
  // Steps of the golden ratio spread equal rates evenly.
  const height = (index) => `${(18 + 64 * ((index * 0.618034 + 0.25) % 1)).toFixed(0)}%`;
  return el("svg.track", { "aria-hidden": "true" },
    ticks.map(([tick]) => el(tick ? "line.tick" : "line.tick.zero", { x1: x(tick), x2: x(tick), y1: 0, y2: "100%" })),
    dots.map((dot, index) => el("circle.dot", { cx: x(dot), cy: height(index), r: 2.5 })),
    [["line.interval", ci], ["line.interval.suite", suite_ci]].map(([line, interval]) =>
      interval && el(line, { x1: x(interval[0]), x2: x(interval[1]), y1: "50%", y2: "50%" })),
    value != null && el(hollow ? "circle.point.hollow" : "circle.point", { cx: x(value), cy: "50%", r: hollow ? 5 : 6.5 }));
}

function panel(title, note, rows, ticks, rowView) {
  const axis = el("div.estimate.axis", { "aria-hidden": "true" }, el("span"),
    el("div", ticks.map(([tick, name]) => el("span", { style: `left: ${placeOn(ticks, tick)}` }, name))));
  return el("div.card.panel", el("h3", title, " ", el("span.quiet", note)),
    figures.models.map((model) => {
      const own = rows.filter((row) => row.model === model);
      const classes = model === "mean" || figures.included.includes(model) ? "" : ".left-out";
      return own.length > 0 && el(`div.model${classes}`, el("h4", modelTitle(model)), own.map(rowView));
    }),
    axis);
}

const figureView = ({ said, judge }, state) =>
  el("span.figure", el("b", said.value), el("small", said[intervalName(state)]), judge && el(`small.${judge}`, `judge ${judge}`));

/** Of very many positions, evenly spaced ones in order of rate, the lowest and highest among them. */
function dotsOf(row, state) {
  const column = columnOf(row.model, state.measure, `rate:${row.arm}`);
  const values = positions
    .filter((position) => position.label === row.label && hasTag(position, state.tag))
    .map((position) => figureAt(column, position).value)
    .filter((value) => value != null)
    .sort((a, b) => a - b);
  if (values.length <= MOST_DOTS) return values;
  return Array.from({ length: MOST_DOTS }, (_, index) => values[Math.round((index * (values.length - 1)) / (MOST_DOTS - 1))]);
}

function ratePanels(state) {
  const chart = chartOf(figures.levels, state);
  // A route that never answered is in the table of models. Here it would be rows of nothing.
  const answering = new Set(groups.filter((group) => group.outcome !== "failed").map((group) => group.model));
  const shown = chart.shown.filter((row) => state.only || !answering.size || row.model === "mean" || answering.has(row.model));
  const rowView = (row) => {
    const keys = { model: row.model, arm: row.arm, label: row.label };
    const countView = ([outcome, text]) => el(`a.${outcome}`, { href: repliesLink(state, { ...keys, outcome }) }, text);
    return [
      el("a.estimate", { href: repliesLink(state, keys), style: `--colour: ${armColour(row.arm)}` },
        el("span.name", row.arm), track(chart.ticks, row, { dots: dotsOf(row, state) }), figureView(row, state)),
      el("small.tally", row.outcomes.map(countView)),
    ];
  };
  return figures.labels.map((label) => {
    const rows = shown.filter((row) => row.label === label);
    const count = Math.max(...rows.map((row) => row.positions));
    const total = positions.filter((position) => position.label === label && hasTag(position, state.tag)).length;
    const size = count < total ? `${number(count)} of ${counted(total, "position")} scored` : counted(total, "position");
    return rows.length > 0 && panel(label, size, rows, chart.ticks, rowView);
  });
}

function changePanels(state) {
  const { ticks, shown } = chartOf(figures.changes, state);
  if (!shown.length) return el("p.quiet", "Nothing is compared for this choice.");
  const rowView = (row) => {
    const interval = row[intervalName(state)];
    const hollow = !interval || (interval[0] <= 0 && interval[1] >= 0);
    const sort = `${row.value > 0 ? "-" : ""}change:${row.title}`;
    const href = linkTo(state, { only: row.model, sort, gate: "", at: `positions-${Math.max(0, figures.labels.indexOf(row.label))}` });
    return el("a.estimate", { href, style: `--colour: ${armColour(row.arm)}` },
      el("span.name", row.title), track(ticks, row, { hollow }), figureView(row, state));
  };
  return [...figures.labels, null].map((label) => {
    const rows = shown.filter((row) => row.label === label);
    const note = label == null ? "target less control" : "";
    return rows.length > 0 && panel(label ?? "specificity", note, rows, ticks, rowView);
  });
}
