// A game against a bot. The server replays the list of moves, checks the new one and chooses the bot's.

const SAVED_AS = `tabia${location.pathname}`;

/** {bot, seed, log}. Replacing it abandons whatever was being animated or awaited. */
let game;
let pickable = new Map(); // actions by their piece's label, while it is the person's turn
let skipping = false;
let over = false;

const save = () => withStorage((storage) => storage.setItem(SAVED_AS, JSON.stringify(game)));

function statusOf({ turn, scores: [mine, theirs] }) {
  if (turn !== "over") return turn === "you" ? "Your move" : `${game.bot} to move`;
  if (mine === theirs) return `A draw, ${mine} to ${theirs}`;
  return mine > theirs ? `You won, ${mine} to ${theirs}` : `${game.bot} won, ${theirs} to ${mine}`;
}

function showLog() {
  fill(byId("log"), game.log.toReversed().map(({ yours, name, scores }) =>
    el("li", el("span.who", { style: `--colour: var(--series-${yours ? 0 : 1})` }, yours ? "You" : game.bot),
      el("span", name), el("span.quiet", scores.join(" : ")))));
  byId("undo").ariaDisabled = !game.log.some((move) => move.yours);
}

function showTable(view) {
  const mine = view.turn === "you";
  over = view.turn === "over";
  const pieces = mine ? view.drawing.rows.flatMap((row) => row.pieces) : [];
  pickable = new Map(pieces.filter((piece) => piece.action).map((piece) => [piece.label, piece.action]));
  showSeats(["You", game.bot], view.scores, ["you", "bot"].indexOf(view.turn));
  showDrawing(view.drawing, mine && pick);
  fill(byId("status"), statusOf(view));
  showLog();
}

/** Makes the person's move, if there is one, and then the bot's for as long as it is its turn. */
async function proceed(action) {
  const own = game;
  let view;
  do {
    const moves = own.log.map((move) => move.action);
    const retry = () => begin({ ...own }, action);
    view = await ask(`/api${location.pathname}`, { bot: own.bot, seed: own.seed, moves, pick: action }, retry);
    if (!view || game !== own) return view;
    action = null;
    if (view.move) {
      const { steps, ...move } = view.move;
      own.log.push({ ...move, scores: view.scores });
      save();
      fill(byId("status"), `${move.yours ? "You" : own.bot}: ${move.name}`);
      skipping = false;
      await animate(steps, () => game === own && !skipping);
      if (game !== own) return view;
    }
    showTable(view);
    if (view.turn === "bot") await pause(3 * speed.value);
  } while (view.turn === "bot" && game === own);
  return view;
}

async function pick(action) {
  if (!pickable.size) return;
  const offered = pickable;
  pickable = new Map();
  // The piece is about to be redrawn. From the board, Tab leads to the next turn's first piece.
  byId("board").focus({ preventScroll: true });
  const before = game.log.length;
  if (!(await proceed(action)) && game.log.length === before) pickable = offered;
}

function begin(chosen, action = null) {
  game = chosen;
  pickable = new Map();
  byId("bot").value = game.bot;
  save();
  fill(byId("trouble"));
  proceed(action);
}

const newGame = () => ({ bot: byId("bot").value, seed: Math.floor(Math.random() * 2 ** 32), log: [] });

function startOver() {
  if (over || !game.log.length || confirm(`Give up this game, and start a new one against ${byId("bot").value}?`)) begin(newGame());
  else byId("bot").value = game.bot;
}

byId("restart").addEventListener("click", startOver);
byId("bot").addEventListener("change", startOver);
byId("undo").addEventListener("click", () => {
  const last = game.log.findLastIndex((move) => move.yours);
  if (last >= 0) begin({ ...game, log: game.log.slice(0, last) });
});
byId("board").addEventListener("pointerdown", () => (skipping = true));
// The second half of a double click would land on the next turn's board.
byId("board").addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), { capture: true });
onKey((key, { repeat }) => {
  if (key === "Escape") skipping = true;
  if (repeat || !pickable.has(key)) return false;
  pick(pickable.get(key));
  return true;
});

begin(withStorage((storage) => JSON.parse(storage.getItem(SAVED_AS))) ?? newGame());
