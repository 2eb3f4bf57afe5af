// Draws the messages of `chat.py` as a chat. Needs chat.css.

const LONGEST_UNFOLDED = 400; // characters
const LAST_UNFOLDED = 3; // messages

// What is much the same at every position, or is not a turn of the conversation.
const BACKGROUND_ROLES = ["system", "developer", "tool", "function", "settings"];

const callView = ({ name, arguments: parts }, words) => el("div.call", el("code", el("b", words(name))), dataView(parts, words));

function messageView({ role, title, text, calls, rest }, words) {
  const body = text && el("p.verbatim", words(text));
  const folds = BACKGROUND_ROLES.includes(role) && text.length > LONGEST_UNFOLDED;
  return el("div.message", { "data-role": role },
    folds
      ? el("details", el("summary", el("span.caps", title), ` ${counted(text.length, "character")}: `, text.slice(0, 120)), body)
      : [el("div.caps", title), body],
    calls.map((call) => callView(call, words)),
    rest.map(([key, value]) => el("details", el("summary", key), el("pre.verbatim", words(value)))));
}

/** Long instructions and results are folded, and so is all but the user's last words and the end of a long conversation.
 *  `words` may turn a text into nodes, to mark something in it. */
function chatView(messages, words = (text) => text) {
  const views = messages.map((message) => messageView(message, words));
  const first = messages.findIndex(({ role }) => !BACKGROUND_ROLES.includes(role));
  const end = messages.findLastIndex(({ role }) => role !== "settings") + 1 - LAST_UNFOLDED;
  const asked = messages.findLastIndex(({ role }) => role === "user");
  const fold = (from, to, noun) => from >= 0 && to - from > 1 &&
    views.splice(from, to - from, el("details.earlier", el("summary", counted(to - from, noun)), el("div.chat", views.slice(from, to))));
  fold(Math.max(first, asked + 1), end, "more message");
  fold(first, Math.min(asked, end), "earlier message");
  return el("div.chat", views);
}
