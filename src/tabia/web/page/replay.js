// Steps through a saved match. A move's replies and prediction are shown before it is made, and the truth after.

const { replay, players } = embedded("match-data");
const { moves, ending } = replay;

let at = 0; // how many moves have been made
let sowing = null; // a token for the move that is being animated
let playingAll = false;

const seatName = (seat) => el("span.who", { style: `--colour: var(--series-${seat})` }, players[seat]);

function attemptView(attempt) {
  const accepted = attempt.outcome === "legal";
  return el(accepted ? "div.attempt" : "div.attempt.refused",
    !accepted && el("p", el(`span.badge.${attempt.outcome}`, attempt.refused ? `refused: ${attempt.outcome}` : "no reply"), " ", attempt.reason),
    attempt.trace && el("p.trace.verbatim", attempt.trace),
    attempt.reply.length > 0 && folded("Reply as it came", () => chatView(attempt.reply)),
    folded("Prompt", () => chatView(attempt.prompt)));
}

function comingView(move) {
  if (!move && replay.discrepancy) return [el("div.caps", "The replay stops here"), el("p.error", replay.discrepancy)];
  if (!move) return [el("div.caps", "The end"), el("h2", { id: "result" }, ending.result),
    ending.reason && el("p", ending.reason), ending.attempts.map(attemptView)];
  return [
    el("div.caps", `Move ${at + 1}`),
    el("p", seatName(move.seat)),
    el("h2", move.name),
    move.predictions.map(({ field, predicted }) => el("p.prediction", `Predicts ${field} `, el("b", predicted))),
    move.attempts.map(attemptView),
  ];
}

function playedView(move) {
  return el("div.card",
    el("div.caps", `Move ${at}, made`),
    el("p", seatName(move.seat), " · ", move.name),
    move.outcome && at < moves.length && drawingView(move.outcome),
    move.predictions.map(({ field, predicted, truth, naive, right }) => el("p",
      el(right ? "span.badge.pass" : "span.badge.fail", right ? "right" : "wrong"),
      ` Predicted ${field} ${predicted}; it was `, el("b", truth), ". ", el("span.quiet", `The simple rule says ${naive}.`))));
}

function show(count) {
  sowing = null;
  at = Math.max(0, Math.min(moves.length, count));
  const move = moves[at];
  showSeats(players, move?.scores ?? ending.standings, move?.seat);
  if (move && !move.drawing) fill(byId("board"), dataView(move.state));
  else showDrawing(move ? move.drawing : ending.drawing);
  fill(byId("coming"), comingView(move));
  fill(byId("played"), at > 0 && playedView(moves[at - 1]));
  fill(byId("progress"), `${at} of ${moves.length} moves made`);
  byId("slider").value = at;
  byId("back").ariaDisabled = at === 0;
  byId("next").ariaDisabled = byId("auto").ariaDisabled = !move;
}

// Browsers limit how often an address may be rewritten, and dragging the slider would pass that limit.
let addressing;

function goTo(count) {
  show(count);
  clearTimeout(addressing);
  addressing = setTimeout(() => history.replaceState(null, "", `#move=${at + 1}`), 100);
}

/** Asked for again during its animation, a move is finished at once. */
async function next() {
  if (at === moves.length) return;
  if (sowing || speed.value === "0") return goTo(at + 1);
  const token = (sowing = {});
  const steps = await ask(location.pathname.replace("/replay/", `/api/steps/${at + 1}/`));
  await animate(steps ?? [], () => sowing === token);
  if (sowing === token) goTo(at + 1);
}

function setPlayingAll(token) {
  playingAll = token;
  byId("auto").ariaPressed = Boolean(token);
}

async function playAll() {
  if (playingAll) return setPlayingAll(false);
  const token = {};
  setPlayingAll(token);
  while (playingAll === token && at < moves.length) {
    await next();
    await pause(500 + 3 * speed.value);
  }
  if (playingAll === token) setPlayingAll(false);
}

const byHand = (act) => () => {
  setPlayingAll(false);
  act();
};
const KEYS = new Map([
  ["ArrowRight", byHand(next)],
  ["ArrowLeft", byHand(() => goTo(at - 1))],
  ["Home", byHand(() => goTo(0))],
  ["End", byHand(() => goTo(moves.length))],
]);

onKey((key) => KEYS.get(key)?.() ?? KEYS.has(key));
byId("next").addEventListener("click", KEYS.get("ArrowRight"));
byId("back").addEventListener("click", KEYS.get("ArrowLeft"));
byId("auto").addEventListener("click", playAll);
byId("slider").addEventListener("input", byHand(() => goTo(Number(byId("slider").value))));

const showAddressed = () => show((parseInt(new URLSearchParams(location.hash.slice(1)).get("move")) || 1) - 1);
addEventListener("hashchange", showAddressed);
showAddressed();
