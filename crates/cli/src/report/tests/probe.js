// Appended to a report by the tests, before a script that calls `visit`.

const errors = [];
addEventListener("error", ({ message }) => errors.push(message));
addEventListener("securitypolicyviolation", ({ blockedURI }) => errors.push(blockedURI));
// A browser that only dumps the document may never paint a frame.
window.requestAnimationFrame = (draw) => setTimeout(draw);
window.cancelAnimationFrame = clearTimeout;

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const texts = (selector, within) => all(selector, within).map((node) => node.textContent);
const settle = () => new Promise((done) => setTimeout(done, 50));
const pixels = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
const isShown = (node) => (node.tagName === "IMG" ? node.naturalWidth > 0 : pixels(node).some(Boolean));

function point(node, type, x, y, more = {}) {
  const { left, top } = node.getBoundingClientRect();
  node.dispatchEvent(new PointerEvent(type, { clientX: left + x, clientY: top + y, bubbles: true, ...more }));
}

/** Returns whether the page kept the key from the browser. */
const press = (node, key, more = {}) => !node.dispatchEvent(new KeyboardEvent("keydown", { key, cancelable: true, ...more }));

function type(field, value) {
  field.value = value;
  for (const name of ["input", "change"]) field.dispatchEvent(new Event(name));
}

function tipAt(node, x, y) {
  point(node, "pointermove", x, y);
  return one("#tip").hidden ? "" : one("#tip").textContent;
}

/** Runs `use(seen)` on the loaded page, and then replaces the page with `seen` as JSON. */
function visit(use) {
  addEventListener("load", async () => {
    const seen = { errors };
    await settle();
    await use(seen).catch((error) => errors.push(error.stack));
    await settle();
    seen.hacked = "hacked" in window;
    const escape = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
    document.documentElement.textContent = `@@${JSON.stringify(seen).replace(/[<>&@\u00a0]/g, escape)}@@`;
  });
}
