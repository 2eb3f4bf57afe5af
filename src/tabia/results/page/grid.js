// The grid of positions × arms, shaded by rate: a table for each label, or for those behind one gate.

const FIRST_ROWS = 25;
const MORE_ROWS = 200;

const gridModel = (state) => state.only || figures.models[0];
const isRate = (column) => column.key.startsWith("rate:");
const nameOf = (column) => column.key.slice(column.key.indexOf(":") + 1);

/** Where rates mean little, a cell says only how many samples it leads to. */
function cellFigure(column, position) {
  if (ratesMatter) return figureAt(column, position);
  const size = sizeOf(position.groups.filter(({ model, arm }) => arm === nameOf(column) && modelsIn(column.model).includes(model)));
  return { value: size || null, text: size ? number(size) : MISSING, note: "" };
}

function gridColumns(state) {
  const gate = figures.gates[state.gate];
  if (!gate) return columnsOf(gridModel(state), state.measure);
  return gate.columns.map(([model, key]) => columnOf(model, state.measure, key)).filter(Boolean);
}

/** From a figure to its shade, 0 to 1. A graded measure's lowest and highest cells get the ends. */
function shading(columns, measure) {
  const ends = columns.filter(isRate).flatMap(({ figures }) => (figures.length ? [figures[0][0], figures.at(-1)[0]] : []));
  const [lowest, highest] = graded.includes(measure) ? [Math.min(...ends), Math.max(...ends)] : [0, 1];
  return (value) => (value == null || !ratesMatter ? 0 : (value - lowest) / (highest - lowest || 1));
}

function cellView(column, position, state, shade) {
  const { value, text, note } = cellFigure(column, position);
  if (!isRate(column)) return el(value ? "span.change" : "span.change.quiet", text);
  const arm = nameOf(column);
  const href = repliesLink(state, { position: position.id, model: column.model, arm });
  const rate = value == null ? "no rate" : text;
  const label = `${position.id}, ${arm}: ${ratesMatter ? rate : counted(value ?? 0, "sample")}`;
  return el(value == null ? "a.cell.empty" : "a.cell", { href, "aria-label": label, style: `--rate: ${shade(value)}` },
    text, note && el("small", note));
}

/** A position with no figure goes last either way. With no column to sort by, those that are `named` go first. */
function sortedPositions(list, column, descends, named) {
  const rank = (position) => {
    if (!column) return named.includes(position.id) ? 0 : 1;
    const { value } = cellFigure(column, position);
    return value == null ? Number.MAX_VALUE : descends ? -value : value;
  };
  return list.map((position) => [rank(position), position]).sort(([a], [b]) => a - b).map(([, position]) => position);
}

function columnHeading(id, column, sorted, state) {
  const descending = state.sort.startsWith("-");
  // Rates start with the highest, changes with the largest fall.
  const sort = ((sorted ? !descending : isRate(column)) ? "-" : "") + column.key;
  const title = [
    isRate(column) && el("i.swatch", { style: `background: ${armColour(nameOf(column))}` }),
    column.model !== gridModel(state) && `${column.model} `,
    nameOf(column),
  ];
  return el("th", { scope: "col", "aria-sort": sorted && (descending ? "descending" : "ascending") },
    column.model === gridModel(state) ? sortButton(id, sort, title) : title);
}

const sortButton = (id, sort, title) => el("button", { id, type: "button", onclick: () => choose({ sort, at: "positions" }) }, title);

function gridTable(label, tableNumber, state) {
  const gate = figures.gates[state.gate];
  const own = positions.filter((position) => position.label === label && hasTag(position, state.tag));
  if (!own.length || (gate?.label ?? label) !== label) return null;
  const columns = gridColumns(state);
  const [shade, named] = [shading(columns, state.measure), gate?.positions ?? []];
  const sorted = columns.find(({ model, key }) => model === gridModel(state) && key === state.sort.replace(/^-/, ""));
  const rowView = (position) => el(named.includes(position.id) ? "tr.named" : "tr", { "data-position": position.id },
    el("th", { scope: "row" }, el("a", { href: repliesLink(state, { position: position.id, model: gridModel(state) }) }, position.id)),
    columns.map((column) => el(column === sorted ? "td.sorted" : "td", cellView(column, position, state, shade))));
  const headings = el("tr", el("th", { scope: "col" }, sortButton(`sort-${tableNumber}`, "", "position")),
    columns.map((column, index) => columnHeading(`sort-${tableNumber}-${index}`, column, column === sorted, state)));
  const body = el("tbody");
  const list = sortedPositions(own, sorted, state.sort.startsWith("-"), named);
  const more = moreButton(list, FIRST_ROWS, MORE_ROWS, (position) => body.appendChild(rowView(position)));
  return el("div.card", { id: `positions-${tableNumber}` },
    el("h3", label, " ", el("span.quiet", counted(list.length, "position"))),
    el("p.quiet.sideways", { hidden: true }, "Scroll sideways for the other columns."),
    el("div.scrolls", el("table.grid", el("thead", headings), body)), more);
}

function gateBanner(state) {
  const gate = figures.gates[state.gate];
  return gate && el(`p.banner.${gate.verdict}`, el("span.badge", gate.verdict), " ", el("b", gate.name), `: ${gate.brief}. `,
    el("a", { href: linkTo(state, { gate: "", only: "", tag: "", sort: "", at: "positions" }) }, "Show all positions"));
}

function drawGrids(state) {
  const kind = graded.includes(state.measure) ? "mean" : "rate";
  const among = state.tag && `, among those tagged ${state.tag}`;
  const subject = ratesMatter ? [`Each position’s ${kind} of `, el("b", state.measure)] : "Each position’s number of samples";
  fill(byId("grid-of"), subject, `${among}: ${modelTitle(gridModel(state))}.`,
    ratesMatter && figures.judged.includes(state.measure) && " These are the judge’s own answers, which no check has corrected.");
  fill(byId("grid-gate"), gateBanner(state));
  fill(byId("grids"), figures.labels.map((label, index) => gridTable(label, index, state)));
  for (const box of byId("grids").querySelectorAll(".scrolls")) {
    box.previousElementSibling.hidden = box.scrollWidth <= box.clientWidth;
    scrollToSorted(box);
  }
}

/** By whole columns, since 33.3% with its first digit hidden reads as 3.3%. */
function scrollToSorted(box) {
  const hidden = (node) => node.getBoundingClientRect().right - box.getBoundingClientRect().right;
  const sorted = box.querySelector("[aria-sort]");
  if (!sorted || hidden(sorted) <= 0) return;
  const [, ...headings] = sorted.parentElement.children;
  const offset = (heading) => heading.offsetLeft - headings[0].offsetLeft;
  const first = headings.find((heading) => heading === sorted || offset(heading) >= hidden(sorted));
  const table = box.firstChild;
  table.style.borderRight = `${Math.max(0, offset(first) - hidden(table))}px solid transparent`;
  box.scrollLeft = offset(first);
}
