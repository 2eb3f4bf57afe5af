// The drawer's list of samples: those that pass its filters and its search.

const FIRST_REPLIES = 30;
const MORE_REPLIES = 100;
const ANSWERS = new Map([["yes", (answer) => answer === 1], ["no", (answer) => answer === 0], ["n/a", (answer) => answer < 0]]);

/** `outcome` may list several, and `unscored`: a legal reply for which the measure could not be worked out. */
function groupFilter(state) {
  const [column, outcomes] = [measures.indexOf(state.by), state.outcome.split(",")];
  const holds = (!graded.includes(state.by) && ANSWERS.get(state.holds)) || (() => true);
  const isUnscored = (group) => group.outcome === "legal" && group.answers[column] === FAULTY;
  return (group) =>
    (state.position ? group.position.id === state.position : hasTag(group.position, state.tagged)) &&
    (!state.model || modelsIn(state.model).includes(group.model)) &&
    (!state.arm || group.arm === state.arm) &&
    (!state.label || group.position.label === state.label) &&
    (!state.outcome || outcomes.includes(group.outcome) || (outcomes.includes("unscored") && isUnscored(group))) &&
    holds(group.answers[column]);
}

/** Its value and its text, for a graded measure. */
const scoreOf = (sample, measure) => sample.reply.scores[graded.indexOf(measure)] ?? [-Number.MAX_VALUE, MISSING];

function sampleView(sample, state, pattern, promptShown) {
  const { model, arm, position, outcome, answers } = sample.group;
  const held = measures.filter((name, column) => ratesMatter && answers[column] === 1 && name !== outcome);
  const heading = [
    graded.includes(state.by) && el("span.chip.strong", `${state.by} ${scoreOf(sample, state.by)[1]}`),
    held.map((name) => el(name === state.by ? "span.chip.strong" : "span.chip", name)),
    el("span.origin", { title: sample.reply.served_by && `Served by ${sample.reply.served_by}` },
      [figures.models.length > 1 && model, arm, `sample ${sample.index}`].filter(Boolean).join(" · ")),
  ];
  const cell = repliesLink(state, { position: position.id, model, arm, by: state.by });
  return el(ratesMatter && answers[measures.indexOf(state.by)] === 1 ? "article.card.sample.holds" : "article.card.sample", { tabindex: 0 },
    replyParts(sample.reply, outcome, heading, pattern),
    sample.prompt && sample.prompt !== promptShown && folded("Its prompt", () => chatView(sample.prompt.messages)),
    !state.position && el("a.cell-link", { href: cell }, `${position.id} →`));
}

function showReplies(state, promptShown) {
  const passes = groupFilter(state);
  const pattern = searchPattern(state.search);
  const column = measures.indexOf(state.by);
  const all = groups.filter(passes);
  const here = texts().samples.filter((sample) => passes(sample.group));
  // The highest scores come first, since a surprising figure is made of them, unless the lowest failed a gate.
  const lowFirst = figures.gates.some((gate) =>
    gate.verdict === "fail" && gate.too_low && gate.measure === state.by && gate.arm === (state.arm || gate.arm));
  const rank = (sample) => {
    const answer = sample.group.answers[column];
    if (sample.reply.error === "[not asked]") return -Infinity;
    if (state.first) return Number([sample.group.outcome, sample.reply.action?.split(" ")[0]].includes(state.first));
    if (answer < 0) return -Number.MAX_VALUE;
    return (graded.includes(state.by) ? scoreOf(sample, state.by)[0] : answer) * (lowFirst ? -1 : 1);
  };
  const found = (pattern ? here.filter(({ reply }) => says(reply, pattern)) : here).toSorted((a, b) => rank(b) - rank(a) || 0);

  const holding = sizeOf(all.filter((group) => group.answers[column] === 1));
  const applying = sizeOf(all.filter((group) => group.answers[column] >= 0));
  const leftOut = sizeOf(all) - here.length;
  const measured = () => {
    if (!applying) return "applies to none";
    if (graded.includes(state.by)) return `has a score for ${number(applying)}, the ${lowFirst ? "lowest" : "highest"} first`;
    return `holds for ${number(holding)}${applying < sizeOf(all) ? ` of the ${number(applying)} that it applies to` : ""}`;
  };
  fill(byId("found"),
    state.position && !positionsById.has(state.position) && `This report has no position “${state.position}”. `,
    counted(sizeOf(all), "sample"), ratesMatter && `; ${state.by} ${measured()}`, ".",
    all.some((group) => figures.weighed.includes(group.model)) && " These are the drawn replies; the figures use the chances.",
    pattern && ` ${number(found.length)} found by the search.`,
    leftOut > 0 && ` The text of ${number(leftOut)} is not in this page${pattern ? " and was not searched" : ""}: see samples.csv.`);

  const list = el("div.samples");
  fill(byId("replies"), list);
  byId("replies").append(moreButton(found, FIRST_REPLIES, MORE_REPLIES, (sample) => {
    const card = list.appendChild(sampleView(sample, state, pattern, promptShown));
    if (pattern) showMatch(card);
    return card;
  }));
  list.querySelector("mark")?.scrollIntoView({ block: "nearest" });
}
