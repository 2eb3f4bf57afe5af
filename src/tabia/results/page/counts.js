// The report's data. Python has worked out and printed every figure; `groups` counts every sample, and
// `texts()` has the words of those that fit.

const figures = embedded("figures-data");
const counts = embedded("counts-data");

/** Under gates on decisions alone the samples follow suspicions, so their rates mean little. */
const ratesMatter = !byId("drawer").hasAttribute("data-decisions");

const MISSING = "–";
const FAULTY = -2;

const arms = counts.arms;
const measures = figures.measures.map(([name]) => name);
const scales = new Map(figures.measures.map(([name, , scale]) => [name, scale]));
const graded = measures.filter((name) => scales.get(name).graded);
const positions = counts.positions.map(([id, label, tags], index) => ({ id, label, tags, index, groups: [] }));
const positionsById = new Map(positions.map((position) => [position.id, position]));

/** The samples of one cell that went alike. For each measure, `answers` has 1 for yes, 0 for no or for a graded
 *  score, and less where there is no score. */
const groups = counts.groups.map(([model, arm, position, kind, size]) => {
  const [outcome, answers] = counts.kinds[kind];
  return { model: counts.models[model], arm: arms[arm], position: positions[position], outcome, answers, size };
});
for (const group of groups) group.position.groups.push(group);

const sizeOf = (list) => list.reduce((sum, group) => sum + group.size, 0);

let parsedTexts;

/** Most of the file, so it is parsed only when a reply is first asked for. */
function texts() {
  if (!parsedTexts) {
    const data = embedded("texts-data");
    const replies = embedded("replies-data");
    const chat = (numbers) => numbers.map((number) => data.messages[number]);
    const prompts = data.prompts.map((numbers, number) => ({ number, messages: chat(numbers) }));
    parsedTexts = {
      samples: data.samples.map(([group, index, prompt], at) =>
        ({ group: groups[group], index, prompt: prompts[prompt], reply: replies[at] })),
      details: new Map(data.positions.map(([position, shown]) => [positions[position], { ...shown, messages: chat(shown.messages) }])),
      diffs: new Map(data.diffs.map(([before, after, parts]) =>
        [`${before} ${after}`, parts.map(([heading, edit]) => [heading, data.edits[edit]])])),
    };
  }
  return parsedTexts;
}

const modelsIn = (model) => (model === "mean" ? figures.included : [model]);
const hasTag = (position, tag) => !tag || position.tags.includes(tag);
const armColour = (arm) => `var(--series-${arms.indexOf(arm) % 7})`;

function modelTitle(model) {
  if (model === "mean") return `mean of ${figures.included.length} models`;
  return figures.included.includes(model) ? model : `${model} (left out)`;
}

const columnsOf = (model, measure) => figures.columns.filter((column) => column.model === model && column.measure === measure);
const columnOf = (model, measure, key) => columnsOf(model, measure).find((column) => column.key === key);

/** A column's figure at one position. Its `value` is null if it has none. */
function figureAt(column, position) {
  const [value, text, note] = column?.figures[column.at[position.index]] ?? [null, MISSING, ""];
  return { value, text, note };
}
