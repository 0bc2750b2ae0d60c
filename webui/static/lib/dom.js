// Find elements, and put a message in one.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement[]}
 */
export const all = (selector, within = document) =>
  /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * The element that an event happened in, if it is one of these.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export const around = ({ target }, selector) =>
  target instanceof Element ? target.closest(selector) : null;

/**
 * Show a message, or hide the element if there is none.
 * @param {HTMLElement} element
 * @param {string | undefined} message
 */
export function tell(element, message = "") {
  if (element.textContent !== message) element.textContent = message;
  element.hidden = !message;
}
