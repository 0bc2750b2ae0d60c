// Make an element like another, changing only what differs. So a redraw keeps the focus, a tap
// that is under way, and whatever is folded or unfolded.

/** Attributes that belong to the browser and the scripts, once an element is on the page. */
const OWN = new Set(["open", "style", "aria-busy", "aria-disabled"]);

/**
 * An element is never reused for another tap, which a finger may already be on its way to.
 * @param {Node} node
 */
const keyOf = (node) =>
  node instanceof Element
    ? [node.tagName, ...["id", "name", "data-tap", "data-photo"].map((it) => node.getAttribute(it))]
        .concat(node.matches("button, label") ? "" : node.classList.item(0))
        .join()
    : node.nodeName;

/** @param {Node} node */
const isIndentation = (node) => node instanceof Text && /^\s*\n\s*$/.test(node.data);

/**
 * @param {Element} old
 * @param {Element} next
 */
export function morph(old, next) {
  if (old.hasAttribute("data-keep")) return;
  for (const name of new Set([...old.getAttributeNames(), ...next.getAttributeNames()])) {
    const value = next.getAttribute(name);
    if (OWN.has(name) || value === old.getAttribute(name)) continue;
    if (value !== null) old.setAttribute(name, value);
    else if (!old.hasAttribute("data-photo")) old.removeAttribute(name);
  }
  const spare = Array.from(old.childNodes, (node) => ({ node, key: keyOf(node) }));
  const children = [...next.childNodes].flatMap((wanted) => {
    if (isIndentation(wanted)) return [];
    const key = keyOf(wanted);
    const at = spare.findIndex((each) => each.key === key);
    const [kept] = at < 0 ? [] : spare.splice(at, 1);
    if (kept?.node instanceof Element) morph(kept.node, /** @type {Element} */ (wanted));
    else if (kept && kept.node.nodeValue !== wanted.nodeValue)
      kept.node.nodeValue = wanted.nodeValue;
    return [kept?.node ?? wanted];
  });
  for (const { node } of spare) node.remove();
  for (const [at, node] of children.entries())
    if (old.childNodes[at] !== node) old.insertBefore(node, old.childNodes[at] ?? null);
}
