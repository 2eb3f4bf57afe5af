// Draws what a game describes in a `tabia.games.Drawing`: dice, a board of pits or squares, cards or text.

// Which of a die's nine places hold a pip, for faces 1 to 6.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const MOST_SEEDS_DRAWN = 48;

function dieFace(value) {
  const pips = PIPS[value - 1];
  const pip = (place) => el("circle", { cx: 2.7 + 2.3 * (place % 3), cy: 2.7 + 2.3 * Math.floor(place / 3), r: 0.9 });
  return el("span.face", { role: "img", "aria-label": value == null ? "a hidden die" : `a die showing ${value}` },
    pips ? el("svg", { viewBox: "0 0 10 10" }, pips.map(pip)) : String(value ?? "?"));
}

function seedsFace(count) {
  // A sunflower's spiral: a new seed never moves those that are there.
  const seed = (_, index) => {
    const [radius, angle] = [Math.sqrt(index + 0.5) * 1.36, index * 2.39996];
    return el("circle", { cx: radius * Math.cos(angle), cy: radius * Math.sin(angle), r: 1.02 });
  };
  const seeds = Array.from({ length: Math.min(count, MOST_SEEDS_DRAWN) }, seed);
  const reach = Math.max(6.2, Math.sqrt(seeds.length) * 1.36 + 1.8);
  const viewBox = [-reach, -reach, 2 * reach, 2 * reach].join(" ");
  return [el("span.face", el("svg", { viewBox, "aria-hidden": "true" }, seeds)), el("b.count", String(count))];
}

const textFace = (value) => el("span.face", String(value ?? ""));
const FACES = { die: dieFace, pit: seedsFace, store: seedsFace };

/** `pick` is called with a piece's action. Without it, nothing can be picked. */
function pieceView(piece, pick) {
  const playable = pick && piece.action;
  const attributes = playable
    ? { type: "button", "aria-label": `Play ${piece.label}, holding ${piece.value}`, onclick: () => pick(piece.action) }
    : {};
  return el(`${playable ? "button" : "span"}.piece.is-${piece.kind}${piece.marked ? ".marked" : ""}`, attributes,
    (FACES[piece.kind] ?? textFace)(piece.value),
    piece.label ? el("span.label", piece.label) : null,
    piece.note ? el("span.note", piece.note) : null);
}

const isSown = (row) => row.pieces.length > 0 && row.pieces.every((piece) => ["pit", "store"].includes(piece.kind));

/** Rows of pits make one board. A store stands at the end of its row where it was put, and spans them all. */
function boardView(rows, pick) {
  const width = Math.max(...rows.map((row) => row.pieces.filter((piece) => piece.kind === "pit").length));
  const placed = rows.map((row, y) => {
    let x = 1;
    return row.pieces.map((piece, index) => {
      const node = pieceView(piece, pick);
      node.classList.toggle("far", y < rows.length / 2);
      node.style.gridArea = piece.kind === "store" ? `1 / ${index ? width + 2 : 1} / span ${rows.length}` : `${y + 1} / ${++x}`;
      return node;
    });
  });
  return el("div.sown",
    el("div.caps", rows[0].title),
    el("div.board", { style: `--pits: ${width}` }, placed),
    rows.slice(1).map((row) => el("div.caps.near", row.title)));
}

const isSquares = (row) => row.pieces.length > 0 && row.pieces.every((piece) => piece.kind === "square");

// A white chessman's character is only an outline, so the black one's is drawn in white beneath it.
const SOLID = { "♔": "♚", "♕": "♛", "♖": "♜", "♗": "♝", "♘": "♞", "♙": "♟" };
const AS_TEXT = "\uFE0E"; // or a pawn becomes an emoji

/** Rows of squares make one chequered board, whose top left square is light. */
function squaresView(rows, pick) {
  const square = (piece, x, y) => {
    const playable = pick && piece.action;
    const name = [piece.label, piece.note].filter(Boolean).join(": ");
    const role = playable ? { type: "button", onclick: () => pick(piece.action) } : { role: "img" };
    const classes = `.square${(x + y) % 2 ? ".shaded" : ""}${piece.marked ? ".marked" : ""}`;
    return el(`${playable ? "button" : "span"}${classes}`, { ...role, "aria-label": name, title: name },
      Object.hasOwn(SOLID, piece.value) ? el("span.solid", SOLID[piece.value] + AS_TEXT) : null,
      piece.value == null ? null : el("span.man", piece.value + AS_TEXT),
      x === 0 || y === rows.length - 1 ? el("small", piece.label) : null);
  };
  return el("div.squares", { style: `--files: ${rows[0].pieces.length}` },
    rows.map((row, y) => row.pieces.map((piece, x) => square(piece, x, y))));
}

/** What draws this row together with its like, if anything does. */
const jointView = (row) => (isSown(row) ? boardView : isSquares(row) ? squaresView : null);

function drawingView(drawing, pick) {
  const blocks = [];
  for (const row of drawing.rows) {
    if (jointView(row) && blocks.length && jointView(row) === jointView(blocks.at(-1)[0])) blocks.at(-1).push(row);
    else blocks.push([row]);
  }
  const rowView = (row) => el("div.row", el("div.caps", row.title),
    el("div.pieces", row.pieces.length ? row.pieces.map((piece) => pieceView(piece, pick)) : el("span.quiet", "none")));
  return el("figure.drawing",
    blocks.map((rows) => jointView(rows[0])?.(rows, pick) ?? rowView(rows[0])),
    el("figcaption", drawing.caption));
}
