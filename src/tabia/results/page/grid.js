// The grid of positions × arms, shaded by rate: a table for each label.

const FIRST_ROWS = 25;
const MORE_ROWS = 200;

const gridModel = (state) => state.only || figures.models[0];

/** The lowest and highest of a model's cells, which get the lightest and darkest shade. */
function extentOf(model, measure) {
  const means = positions.flatMap((position) => arms.map((arm) => positionRate(position, model, arm, measure)));
  const sorted = means.filter((mean) => mean != null).sort((a, b) => a - b);
  return [sorted[0], sorted.at(-1)];
}

/** A column has the `key` that the address sorts by, a `title`, `value(position)` and `view(position, value)`. */
function gridColumns(state) {
  const model = gridModel(state);
  const { graded, figure, level } = scales.get(state.measure);
  const [lowest, highest] = graded ? extentOf(model, state.measure) : [0, 1];
  const rateColumn = (arm) => ({
    key: `rate:${arm}`,
    title: [el("i.swatch", { style: `background: ${armColour(arm)}` }), arm],
    value: (position) => positionRate(position, model, arm, state.measure),
    view(position, rate) {
      const { x, n } = tally(position, model, arm, state.measure);
      const href = repliesAddress(state, { position: position.id, model, arm });
      const label = `${position.id}, ${arm}: ${rate == null ? "no rate" : level(rate)}`;
      return el(rate == null ? "a.cell.empty" : "a.cell", { href, "aria-label": label, style: `--rate: ${rate == null ? 0 : (rate - lowest) / (highest - lowest || 1)}` },
        level(rate), n > 0 && el("small", graded ? `of ${n}` : `${x}/${n}`));
    },
  });
  const changeColumn = (pair) => ({
    key: `change:${pairTitle(pair)}`,
    title: pairTitle(pair),
    value: (position) => positionChange(position, pair, state.measure),
    view: (_, change) => el(change ? "span.change" : "span.change.quiet", figure(change, true)),
  });
  const pairs = new Map(figures.changes.filter((row) => row.model === model).map((row) => [pairTitle(row), row]));
  return [...arms.map(rateColumn), ...[...pairs.values()].map(changeColumn)];
}

function sortedPositions(list, columns, sort) {
  const column = columns.find(({ key }) => key === sort.replace(/^-/, ""));
  if (!column) return list;
  const sign = sort.startsWith("-") ? -1 : 1;
  // A position with no value goes last either way.
  const rank = (value) => (value == null ? Number.MAX_VALUE : sign * value);
  return list.map((position) => [rank(column.value(position)), position]).sort(([a], [b]) => a - b).map(([, one]) => one);
}

function sortHeading(id, key, title, state) {
  const direction = !key ? null : state.sort === key ? "ascending" : state.sort === `-${key}` ? "descending" : null;
  // Rates start with the highest, changes with the largest fall.
  const descends = direction ? direction === "ascending" : key.startsWith("rate:");
  const onclick = () => choose({ sort: (descends ? "-" : "") + key });
  return el("th", { scope: "col", "aria-sort": direction }, el("button", { id, type: "button", onclick }, title));
}

function gridTable(label, tableNumber, state) {
  const columns = gridColumns(state);
  const own = positions.filter((position) => position.label === label && hasTag(position, state.tag));
  const list = sortedPositions(own, columns, state.sort);
  const rowView = (position) => el("tr",
    el("th", { scope: "row" },
      el("a", { href: repliesAddress(state, { position: position.id, model: gridModel(state) }), title: position.id }, position.id)),
    columns.map((column) => el("td", column.view(position, column.value(position)))));
  const headings = [{ key: "", title: "position" }, ...columns].map(({ key, title }, index) =>
    sortHeading(`sort-${tableNumber}-${index}`, key, title, state));
  const body = el("tbody");
  const more = moreButton(list, FIRST_ROWS, MORE_ROWS, (position) => body.append(rowView(position)));
  return list.length > 0 && el("div.card", el("h3", label, " ", el("span.quiet", counted(list.length, "position"))),
    el("div.scrolls", el("table.grid", el("thead", el("tr", headings)), body)), more);
}

/** Adds the first items now, and returns a button that adds more while there are any. */
function moreButton(items, first, step, add) {
  let shown = 0;
  const button = el("button.more", { type: "button", onclick: () => show(step) });
  function show(count) {
    items.slice(shown, (shown += count)).forEach(add);
    const left = items.length - shown;
    button.hidden = left <= 0;
    button.textContent = left > step ? `Show ${step} more of ${number(left)}` : `Show the other ${left}`;
  }
  show(first);
  return button;
}
