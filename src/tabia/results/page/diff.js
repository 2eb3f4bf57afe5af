// Two prompts as a diff: by lines, then by words within the lines that differ.

const LARGEST_TABLE = 4_000_000;
const CONTEXT_WORDS = 30;

const linesOf = (text) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
// Chinese has no spaces, so each of its characters is a word.
const wordsOf = (text) => text.match(/[A-Za-zÀ-ɏ0-9_]+ ?|\s+|[^]/gu) ?? [];

/** Runs of [tag, text] that turn one list of tokens into another, by their longest common subsequence. */
function editsBetween(before, after) {
  let start = 0;
  while (start < Math.min(before.length, after.length) && before[start] === after[start]) start++;
  let end = 0;
  while (end < Math.min(before.length, after.length) - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [a, b] = [before, after].map((tokens) => tokens.slice(start, tokens.length - end));
  const runs = [];
  const add = (tag, text) => {
    if (runs.at(-1)?.[0] === tag) runs.at(-1)[1] += text;
    else if (text) runs.push([tag, text]);
  };
  add("same", before.slice(0, start).join(""));
  let [i, j] = [0, 0];
  // Texts too long to align are shown as replaced whole, which is true though not the least that could be said.
  if (a.length * b.length <= LARGEST_TABLE) {
    const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
    for (let y = a.length - 1; y >= 0; y--) {
      for (let x = b.length - 1; x >= 0; x--) {
        common[y][x] = a[y] === b[x] ? common[y + 1][x + 1] + 1 : Math.max(common[y + 1][x], common[y][x + 1]);
      }
    }
    while (i < a.length && j < b.length) {
      if (a[i] === b[j]) {
        add("same", a[i++]);
        j++;
      } else if (common[i + 1][j] >= common[i][j + 1]) add("del", a[i++]);
      else add("ins", b[j++]);
    }
  }
  add("del", a.slice(i).join(""));
  add("ins", b.slice(j).join(""));
  add("same", before.slice(before.length - end).join(""));
  return runs;
}

function textEdits(before, after) {
  const runs = editsBetween(linesOf(before), linesOf(after));
  return runs.flatMap(([tag, text], index) => {
    if (tag === "del" && runs[index + 1]?.[0] === "ins") return editsBetween(wordsOf(text), wordsOf(runs[index + 1][1]));
    return tag === "ins" && runs[index - 1]?.[0] === "del" ? [] : [[tag, text]];
  });
}

function unchangedView(text) {
  const words = wordsOf(text);
  if (words.length < 3 * CONTEXT_WORDS) return text;
  const middle = words.slice(CONTEXT_WORDS, -CONTEXT_WORDS).join("");
  const onclick = (event) => event.target.replaceWith(middle);
  return [
    words.slice(0, CONTEXT_WORDS).join(""),
    el("button.skipped", { type: "button", onclick }, `${counted(middle.length, "character")} the same`),
    words.slice(-CONTEXT_WORDS).join(""),
  ];
}

/** Parts are paired by heading: the second `user` message of one prompt with the second of the other. */
function diffView(before, after) {
  const keyed = (parts) => {
    const seen = new Map();
    return new Map(parts.map(({ title: heading, text }) => {
      seen.set(heading, (seen.get(heading) ?? 0) + 1);
      return [seen.get(heading) > 1 ? `${heading} ${seen.get(heading)}` : heading, text];
    }));
  };
  const [old, fresh] = [keyed(before), keyed(after)];
  return el("div.parts.diff", [...new Set([...fresh.keys(), ...old.keys()])].map((heading) => {
    if (old.get(heading) === fresh.get(heading)) return el("div.caps", `${heading}: the same`);
    const runs = textEdits(old.get(heading) ?? "", fresh.get(heading) ?? "");
    return [el("div.caps", heading), el("pre.verbatim", runs.map(([tag, text]) => (tag === "same" ? unchangedView(text) : el(tag, text))))];
  }));
}
