// Building elements. Strings only ever become text nodes, so no reply or name can be read as markup.

const byId = (id) => document.getElementById(id);
const embedded = (id) => JSON.parse(byId(id).textContent);

const SVG_TAGS = new Set(["svg", "line", "circle"]);

/** el("a.cell.dark", {href, onclick}, ...children). Attributes are optional; false and null are skipped. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** Replaces what a node holds. If that takes the focused element, its successor of the same id gets the focus. */
function fill(node, ...children) {
  const focused = node.contains(document.activeElement) && document.activeElement.id;
  node.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  if (focused) byId(focused)?.focus({ preventScroll: true });
  return node;
}

/** A closed <details> whose content is built when it is first opened. */
function folded(summary, content) {
  const node = el("details", el("summary", summary));
  node.addEventListener("toggle", () => node.append(el("div", content())), { once: true });
  return node;
}

const dataView = (parts, words = (text) => text) =>
  el("dl.data", parts.map(([key, text]) => [el("dt", words(key)), el("dd.verbatim", words(text))]));

const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Adds the first items now, and returns a button that adds more while there are any. `add` returns the item's
 *  element, so that the focus can go on from the first new one. */
function moreButton(items, first, step, add) {
  let shown = 0;
  const button = el("button.more", { type: "button", onclick: () => focusOn(show(step)[0], { preventScroll: true }) });
  function show(count) {
    const added = items.slice(shown, (shown += count)).map(add);
    const left = items.length - shown;
    button.hidden = left <= 0;
    button.textContent = left > step ? `Show ${step} more of ${number(left)}` : `Show the other ${left}`;
    return added;
  }
  show(first);
  return button;
}

/** Also on what Tab would pass over, such as a section. */
function focusOn(node, options) {
  if (node.tabIndex < 0) node.tabIndex = -1;
  node.focus(options);
}

const shareBar = (share) => el("span.share", { "aria-hidden": "true", style: `--share: ${share}` });

// A table that is cut off says so.
const clipping = new ResizeObserver((boxes) => requestAnimationFrame(() =>
  boxes.forEach(({ target }) => target.classList.toggle("clipped", target.scrollWidth > target.clientWidth))));
document.querySelectorAll(".scrolls").forEach((box) => clipping.observe(box));
