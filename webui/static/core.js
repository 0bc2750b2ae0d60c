// Words, elements and requests: what every page's script needs.

export const facts = JSON.parse(document.getElementById("facts").textContent);
export const byId = (id) => document.getElementById(id);

// Until its script has arrived, a page takes no taps: they would do nothing.
document.querySelector("main").inert = false;

export function say(template, values = {}) {
  return (facts.words[template] || template).replace(/{(\w+)}/g, (_, name) => values[name]);
}

/** Make an element. Strings become text, never markup; `onclick` and the like are listeners. */
export function make(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(/[. ]/);
  const element = ["svg", "g", "polygon", "rect", "text", "ellipse"].includes(name)
    ? document.createElementNS("http://www.w3.org/2000/svg", name)
    : document.createElement(name);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Replace an element's children, keeping the keyboard's place among its buttons. */
export function fill(element, ...children) {
  const place = [...element.querySelectorAll("button")].indexOf(document.activeElement);
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  const buttons = element.querySelectorAll("button");
  if (place >= 0) buttons[Math.min(place, buttons.length - 1)]?.focus({ preventScroll: true });
  return element;
}

export function button(label, onclick, classes = "", attributes = {}) {
  return make(`button.${classes}`, { type: "button", onclick, ...attributes }, label);
}

export function tell(element, message) {
  if (element.textContent !== (message || "")) element.textContent = message || "";
  element.hidden = !message;
}

/** Wrap an action so that its failure is shown in `element`. */
export function reporting(element, action) {
  return async (...given) => {
    tell(element, "");
    try {
      return await action(...given);
    } catch (error) {
      tell(element, error.message);
      element.scrollIntoView({ block: "nearest" });
    }
  };
}

/** Sent with every request: which sample or stored game it is about. */
export const context = {};

export async function ask(method, path, body, query = {}) {
  const raw = body === undefined || body instanceof Blob;
  let response;
  try {
    response = await fetch(`/api/${path}?${new URLSearchParams({ ...context, ...query })}`, {
      method,
      body: raw ? body : JSON.stringify(body),
      headers: raw ? {} : { "Content-Type": "application/json" },
    });
  } catch {
    throw new Error(say("rummyscan is not answering; check that it is still running on the laptop."));
  }
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  const error = new Error(
    answer.error || say("That is too large to send; use a smaller photo, or less text."),
  );
  throw Object.assign(error, { status: response.status });
}

/** Like `ask`, but an answer that a newer question has overtaken is null. */
export function newestOnly() {
  let newest = 0;
  const asker = async (...request) => {
    const mine = ++newest;
    try {
      const answer = await ask(...request);
      return mine === newest ? answer : null;
    } catch (error) {
      if (mine === newest) throw error;
      return null;
    }
  };
  return Object.assign(asker, { cancel: () => ++newest });
}

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** Repeat while the page is in view. A missed turn is made up by the next. */
export async function poll(action, milliseconds = 2000) {
  for (;;) {
    if (!document.hidden) await action().catch(() => {});
    await pause(milliseconds);
  }
}

// crypto.randomUUID is missing on plain HTTP, which is what phones use.
export const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** A value that outlives a reload. Phones often reload the page after using their camera. */
export function kept(name, storage = sessionStorage) {
  const key = `rummyscan:${facts.rules.name}:${name}`;
  return {
    get: () => JSON.parse(storage.getItem(key)),
    set: (value) => storage.setItem(key, JSON.stringify(value)),
  };
}

/** Show a dialog. `content` gets a function that closes it with an answer. */
export function dialog(title, content) {
  return new Promise((resolve) => {
    const box = make("dialog", { "aria-label": title });
    const close = (answer) => {
      box.close();
      box.remove();
      resolve(answer);
    };
    box.addEventListener("close", () => close());
    box.addEventListener("click", (event) => event.target === box && close());
    const heading = make(
      "div.heading",
      {},
      make("h2", {}, title),
      button(say("Cancel"), () => close(), "quiet"),
    );
    document.body.append(fill(box, make("div.stack", {}, heading, content(close))));
    box.showModal();
  });
}

export function confirmed(question, action) {
  return dialog(question, (close) => button(action, () => close(true), "primary"));
}
