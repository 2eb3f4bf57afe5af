// Draws one reply, as `shown_reply` gives it, with the searched words marked.

/** Any spaces and line breaks stand for any others, since a search box holds one line. So do curly and straight quotes. */
function searchPattern(typed) {
  const words = typed.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+")
    .replace(/['‘’]/g, "['‘’]").replace(/["“”]/g, '["“”]');
  return words ? new RegExp(`(${words})`, "iu") : null;
}

/** Split at a pattern with one group, the matches are the odd pieces. */
const marking = (pattern) => (text) =>
  (pattern ? text.split(pattern).map((piece, index) => (index % 2 ? el("mark", piece) : piece)) : text);

/** The reply as it came stands open only where there is nothing else to read. */
const plainWords = (reply) => reply.trace ?? (reply.exchange ? undefined : reply.text);

const messageWords = ({ text, calls }) => [text, calls.map((call) => [call.name, call.arguments])];

function openWords(reply) {
  return [reply.action, reply.error, plainWords(reply), reply.exchange?.map(messageWords), reply.reasons].flat(Infinity).filter(Boolean);
}

const says = (reply, pattern) => [...openWords(reply), reply.text ?? ""].some((text) => pattern.test(text));

/** `heading` follows the action and the outcome. */
function replyParts(reply, outcome, heading, pattern) {
  const [marked, words] = [marking(pattern), plainWords(reply)];
  const whole = () => el("pre.verbatim", marked(reply.text));
  const foundOnlyAsItCame = pattern && !openWords(reply).some((text) => pattern.test(text));
  return [
    el("header", reply.action && el("code.action", marked(reply.action)), el(`span.badge.${outcome}`, outcome), heading),
    reply.error && el("p.error.verbatim", marked(reply.error)),
    words && el("p.trace.verbatim", marked(words)),
    reply.exchange && chatView(reply.exchange, marked),
    reply.reasons?.map(([measure, reason]) => el("p.reason.verbatim", el("b", "The judge on ", marked(measure), ": "), marked(reason))),
    reply.text && reply.text !== words && (foundOnlyAsItCame ? whole() : folded("Reply as it came", whole)),
  ];
}

/** Unfolds a card as far as its first match, and scrolls its trace there. */
function showMatch(card) {
  const mark = card.querySelector("mark");
  for (let fold = mark?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  const trace = card.querySelector(".trace:has(mark)");
  if (trace) trace.scrollTop = trace.querySelector("mark").offsetTop - trace.clientHeight / 3;
}
