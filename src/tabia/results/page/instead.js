// What changed instead: the actions given up for others, and the positions that moved most, with a reply from each side.

const FIRST_COMPARISONS = 2;
const MORE_COMPARISONS = 10;

const swapView = ([givenUp, taken, share, text]) =>
  el("li", el("span", el("code", givenUp), " → ", el("code", taken)), shareBar(share), el("span", el("b", text), " of replies"));

function movedView({ position, last_turn, sides }, index) {
  const sideView = ({ model, arm, level, outcome, reply }) => {
    const name = sides[0].model === sides[1].model ? arm : `${model} ${arm}`;
    const link = el("a.origin", { href: linkTo(chosen(), { position, model, arm, by: figures.headline }) }, `${name}: ${level}`);
    return el("div.sample", { style: `--colour: ${armColour(arm)}` }, replyParts(reply, outcome, link));
  };
  return el("details.moved", { open: index === 0 },
    el("summary", el("b", position), ` ${sides[0].level} → ${sides[1].level}`),
    last_turn.length > 0 && chatView(last_turn),
    el("div.sides", sides.map(sideView)));
}

function drawInstead() {
  const list = el("div.comparisons");
  const add = ({ model, title, label, swaps, moved }) => list.appendChild(el("div.card",
    el("h3", title, " ", el("span.quiet", `${label} · ${modelTitle(model)}`)),
    swaps.length ? el("ul.shares", swaps.map(swapView)) : el("p.quiet", "On the whole, no kind of action was given up for another."),
    moved.map(movedView)));
  byId("instead").append(list, moreButton(figures.instead, FIRST_COMPARISONS, MORE_COMPARISONS, add));
}
