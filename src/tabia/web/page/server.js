// What every page that talks to the server needs: its answers, and the keyboard. Trouble is shown in #trouble.

const PATIENCE = 30_000; // milliseconds

/** The server's answer, or null once the reason why there is none has been shown, with a button for `retry`. */
async function ask(path, body, retry) {
  let trouble = "The server does not answer. If it was started anew, open the address that it printed.";
  try {
    const sent = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(path, { ...sent, signal: AbortSignal.timeout(PATIENCE) });
    const answer = await response.json();
    trouble = response.ok ? "" : answer.error;
    return response.ok ? answer : null;
  } catch {
    return null;
  } finally {
    fill(byId("trouble"), trouble, trouble && retry && el("button", { type: "button", onclick: retry }, "Try again"));
  }
}

/** Keys are the page's own unless a control or the browser has a use for them. */
function onKey(handle) {
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select, input")) return;
    if (handle(event.key, event)) event.preventDefault();
  });
}
