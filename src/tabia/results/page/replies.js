// The drawer's list of samples: those that pass the filters, with the searched words marked.

const FIRST_REPLIES = 30;
const MORE_REPLIES = 100;
const ANSWERS = new Map([["yes", 1], ["no", 0], ["n/a", -1]]);

function groupFilter(state) {
  const column = measures.indexOf(state.measure);
  return (group) =>
    (state.position ? group.position.id === state.position : hasTag(group.position, state.tag)) &&
    isOfModel(group, state.model) &&
    (!state.arm || group.arm === state.arm) &&
    (!state.label || group.position.label === state.label) &&
    (!state.outcome || group.outcome === state.outcome) &&
    (!state.holds || graded.includes(state.measure) || group.answers[column] === ANSWERS.get(state.holds));
}

const searchPattern = (words) => (words.trim() ? new RegExp(`(${words.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "iu") : null);

/** Split at a pattern with one group, the matches are the odd pieces. */
const marked = (text, pattern) => (pattern ? text.split(pattern).map((piece, index) => (index % 2 ? el("mark", piece) : piece)) : text);

/** Null or -1 where there is none. */
const scoreOf = (sample, measure) =>
  graded.includes(measure) ? sample.scores[graded.indexOf(measure)] : sample.group.answers[measures.indexOf(measure)];

function sampleView(sample, state, pattern, promptShown) {
  const { model, arm, position, outcome, answers } = sample.group;
  const words = sample.trace || sample.text;
  const whole = () => el("pre.verbatim", marked(sample.text, pattern));
  const matchIsInReply = pattern && !pattern.test(words) && pattern.test(sample.text);
  const held = measures.filter((name, column) => answers[column] === 1 && name !== outcome);
  const cell = repliesAddress(state, { position: position.id, model, arm });
  return el(answers[measures.indexOf(state.measure)] === 1 ? "article.card.sample.holds" : "article.card.sample",
    el("header",
      sample.action && el("code.action", marked(`${sample.action} ${sample.parameters}`.trim(), pattern)),
      el(`span.badge.${outcome}`, outcome),
      graded.includes(state.measure) &&
        el("span.chip.strong", `${state.measure} ${scales.get(state.measure).level(scoreOf(sample, state.measure))}`),
      held.map((name) => el(name === state.measure ? "span.chip.strong" : "span.chip", name)),
      el("span.origin", { title: sample.servedBy && `Served by ${sample.servedBy}` },
        [figures.models.length > 1 && model, arm, `sample ${sample.index}`].filter(Boolean).join(" · "))),
    sample.error && el("p.error.verbatim", marked(sample.error, pattern)),
    words && el("p.trace.verbatim", marked(words, pattern)),
    matchIsInReply ? whole() : sample.text && sample.text !== words && folded("Reply as it came", whole),
    sample.prompt && sample.prompt !== promptShown && folded("Its prompt", () => chatView(sample.prompt)),
    !state.position && el("a.cell-link", { href: cell }, `${position.id} →`));
}

function showReplies(state, promptShown) {
  const passes = groupFilter(state);
  const pattern = searchPattern(state.search);
  const column = measures.indexOf(state.measure);
  const sizeOf = (list) => list.reduce((sum, group) => sum + group.size, 0);
  const all = groups.filter(passes);
  const here = texts().samples.filter((sample) => passes(sample.group));
  const says = (sample) => [sample.trace, sample.text, sample.error, sample.action].some((text) => pattern.test(text));
  // The highest scores come first: they are what a surprising figure is made of.
  const rank = (sample) => scoreOf(sample, state.measure) ?? -Number.MAX_VALUE;
  const found = (pattern ? here.filter(says) : here).toSorted((a, b) => rank(b) - rank(a));

  const holding = sizeOf(all.filter((group) => group.answers[column] === 1));
  const applying = sizeOf(all.filter((group) => group.answers[column] >= 0));
  const leftOut = sizeOf(all) - here.length;
  fill(byId("found"),
    state.position && !positionsById.has(state.position) && `This report has no position “${state.position}”. `,
    `${counted(sizeOf(all), "sample")}; ${state.measure} `,
    graded.includes(state.measure)
      ? `has a score for ${number(applying)}, the highest first.`
      : [`holds for ${number(holding)}`, applying < sizeOf(all) ? ` of the ${number(applying)} that it applies to.` : "."],
    pattern && ` ${number(found.length)} found by the search.`,
    leftOut > 0 && ` The text of ${number(leftOut)} is not in this page${pattern ? " and was not searched" : ""}: see samples.csv.`);
  const list = el("div.samples");
  const add = (sample) => list.append(sampleView(sample, state, pattern, promptShown));
  fill(byId("replies"), list, moreButton(found, FIRST_REPLIES, MORE_REPLIES, add));
}
