// The report's data. `figures` is as in report.json; `groups` counts every sample; `texts()` has those that fit.

const figures = embedded("figures-data");
const counts = embedded("counts-data");

const arms = counts.arms;
const measures = figures.measures.map(([name]) => name);
const scales = new Map(figures.measures.map(([name, , scale]) => [name, { ...scale, ...printer(scale) }]));
const graded = measures.filter((name) => scales.get(name).graded);
const positions = counts.positions.map(([id, label, tags]) => ({ id, label, tags: tags ? tags.split(" ") : [], groups: [] }));
const positionsById = new Map(positions.map((position) => [position.id, position]));

/** The samples of one cell that went alike. `answers` has 1, 0 or, where it does not apply, -1 for each measure.
 *  A graded measure's is 0 if there is a score, and `totals` has the sum of those. */
const groups = counts.groups.map(([model, arm, position, kind, size], index) => {
  const [outcome, answers] = counts.kinds[kind];
  const totals = counts.totals.map((ofMeasure) => ofMeasure[index]);
  const group = { model: counts.models[model], arm: arms[arm], position: positions[position], outcome, answers, size, totals };
  group.position.groups.push(group);
  return group;
});

let parsedTexts;

/** Most of the file, so it is parsed only when a reply is first asked for. */
function texts() {
  if (!parsedTexts) {
    const data = embedded("texts-data");
    parsedTexts = {
      samples: data.samples.map(([group, index, prompt, action, parameters, error, trace, text, servedBy, scores]) => (
        { group: groups[group], index, prompt: data.prompts[prompt], action, parameters, error, trace, text, servedBy, scores })),
      details: new Map(data.positions.map(([position, detail]) => [positions[position], detail])),
    };
  }
  return parsedTexts;
}

const average = (values) => (values.length ? values.reduce((sum, value) => sum + value) / values.length : null);
const modelsIn = (model) => (model === "mean" ? figures.included : [model]);
const hasTag = (position, tag) => !tag || position.tags.includes(tag);
const armColour = (arm) => `var(--series-${arms.indexOf(arm) % 7})`;

function modelTitle(model) {
  if (model === "mean") return `mean of ${figures.included.length} models`;
  return figures.included.includes(model) ? model : `${model} (left out)`;
}

/** Of the samples of one cell to which a measure applies (n), the sum of the scores (x). */
function tally(position, model, arm, measure) {
  const [column, total] = [measures.indexOf(measure), graded.indexOf(measure)];
  let [x, n] = [0, 0];
  for (const group of position.groups) {
    if (group.model !== model || group.arm !== arm || group.answers[column] < 0) continue;
    x += total < 0 ? group.answers[column] * group.size : group.totals[total];
    n += group.size;
  }
  return { x, n, rate: n ? x / n : null };
}

/** Each model weighs the same in the mean, however many samples it has. */
function positionRate(position, model, arm, measure) {
  return average(modelsIn(model).map((one) => tally(position, one, arm, measure).rate).filter((rate) => rate != null));
}

/** `pair` is a row of changes. A model that has no rate on one side drops out of both. */
function positionChange(position, pair, measure) {
  const sides = pair.baseline_model === pair.model ? modelsIn(pair.model).map((one) => [one, one]) : [[pair.baseline_model, pair.model]];
  return average(sides.flatMap(([baseline, model]) => {
    const before = positionRate(position, baseline, pair.baseline, measure);
    const after = positionRate(position, model, pair.arm, measure);
    return before == null || after == null ? [] : [after - before];
  }));
}
