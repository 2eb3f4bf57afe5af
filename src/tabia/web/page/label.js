// What both pages of `tabia label` share. Each declares `show`, which draws the view that the server gave.

let view;
let orders = Promise.resolve();
let refusals = 0;

/** Orders go one by one, each made from the view that the last one brought. A refusal drops those typed ahead. */
function send(orderFor) {
  const before = refusals;
  orders = orders.then(async () => {
    const order = refusals === before && orderFor(view);
    if (!order) return;
    const answer = await ask("order", order);
    if (answer) show((view = answer));
    else refusals += 1;
    fill(byId("done"), answer?.done);
  });
}

/** Gives each of these buttons, by id, its order. */
function wire(buttons) {
  for (const [id, orderFor] of Object.entries(buttons)) {
    byId(id).addEventListener("click", ({ detail: clicks }) => {
      // The second click of a double click would fall on an item that nobody has seen.
      if (clicks > 1 && !byId(id).ariaKeyShortcuts.startsWith("Arrow")) return;
      send((shown) => shown && byId(id).ariaDisabled !== "true" && orderFor(shown));
    });
  }
}

// A button that the pointer pressed does not keep the focus, so Space scrolls and does not press it again.
addEventListener("click", ({ detail: clicks, target }) => clicks > 0 && target.closest("button")?.blur());

function showCount(done, total, words) {
  fill(byId("count"), el("b", number(done)), ` of ${number(total)} ${words}`);
  Object.assign(byId("progress"), { max: total, value: done });
}

/** For the card that is in sight, unless they stand right above it. */
function lastWords(messages) {
  const asked = messages.findLast(({ role }) => role === "user");
  return asked && asked !== messages.at(-1) && [el("div.caps", "The user’s last words"), el("p.verbatim.asked", asked.text)];
}

/** Draws something new, with its end in sight, since that is what is to be judged. */
function showAnew(...parts) {
  fill(byId("shown"), parts).querySelector(".decision")?.scrollIntoView({ block: "nearest" });
}

onKey((key, event) => {
  const keys = [...document.querySelectorAll("[aria-keyshortcuts]")];
  const button = keys.find((one) => one.ariaKeyShortcuts.toLowerCase().split(" ").includes(key.toLowerCase()));
  // A key that is held down would label what nobody has seen.
  if (button && (!event.repeat || key.startsWith("Arrow"))) button.click();
  return Boolean(button) || (key === "Enter" && event.repeat);
});

send(() => ({ do: "open" }));
