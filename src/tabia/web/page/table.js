// The table that the replay and the game share. It shows the server's pictures and knows no rules.

// However many pictures a move has, it lasts no longer than this many at the chosen speed.
const LONGEST_MOVE = 45;

const speed = byId("speed");
speed.value = withStorage((storage) => storage.getItem("tabia-speed"))
  ?? (matchMedia("(prefers-reduced-motion: reduce)").matches ? "0" : speed.value);
speed.addEventListener("change", () => withStorage((storage) => storage.setItem("tabia-speed", speed.value)));

const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

function showSeats(names, scores, seat) {
  fill(byId("seats"), names.map((name, index) =>
    el(index === seat ? "div.seat.moving" : "div.seat", { style: `--colour: var(--series-${index})` },
      el("span", el("small.caps", index ? "second player" : "first player"), name), el(typeof scores[index] === "string" ? "b.word" : "b", String(scores[index])))));
}

const showDrawing = (drawing, pick) => fill(byId("board"), drawing && drawingView(drawing, pick));

/** Shows each picture in turn, for as long as `goesOn()`. */
async function animate(steps, goesOn) {
  // A single picture is a revelation, such as the dice at the end of a round, and needs time to be read.
  const beat = steps.length === 1 ? 7 : Math.min(1, LONGEST_MOVE / steps.length);
  for (const step of steps) {
    if (!goesOn() || speed.value === "0") return;
    showDrawing(step);
    await pause(speed.value * beat);
  }
}
