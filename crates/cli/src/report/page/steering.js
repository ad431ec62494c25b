// Pointer, touch, wheel and keys for a viewer.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_KEYS = { "+": 1.25, "=": 1.25, "-": 1 / 1.25 };

const inPixels = (canvas, length) => (length * canvas.width) / canvas.clientWidth;

/** A place in the window, in the canvas's pixels from its middle. */
function fromMiddle(canvas, [x, y]) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [x - left - width / 2, y - top - height / 2].map((at) => inPixels(canvas, at));
}

/** The middle of the one or two pointers that are down, and the distance between them. */
function gripOf(pointers) {
  const [a, b = a] = pointers.values();
  return {
    middle: [(a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2],
    spread: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY),
  };
}

/** One pointer turns, or with shift or another button moves. Two fingers move and zoom. */
function steerByPointer(canvas, current, onClick) {
  const pointers = new Map();
  let travelled = 0;
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onpointerdown = (event) => {
    if (pointers.size === 0) travelled = 0;
    pointers.set(event.pointerId, event);
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return;
    const [before, after] = [gripOf(pointers), gripOf(pointers.set(event.pointerId, event))];
    const [across, down] = after.middle.map((at, axis) => at - before.middle[axis]);
    travelled += Math.hypot(across, down);
    if (pointers.size === 1 && !event.shiftKey && event.buttons === 1) return current().turn(across / 160, down / 160);
    current().move(inPixels(canvas, across), inPixels(canvas, down));
    if (before.spread * after.spread > 0) current().zoom(after.spread / before.spread, fromMiddle(canvas, after.middle));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onclick = (event) => travelled < 6 && onClick?.(event);
}

/** Lets the user steer whichever viewer `current()` returns. `keys` holds further actions, by their key. */
function steer(canvas, current, { onClick, keys = {} } = {}) {
  canvas.tabIndex = 0;
  canvas.classList.add("steered");
  steerByPointer(canvas, current, onClick);
  canvas.onwheel = (event) => {
    // Until the canvas is clicked the wheel scrolls the page. A pinch on a touchpad arrives with ctrlKey.
    if (document.activeElement !== canvas && !event.ctrlKey) return;
    event.preventDefault();
    current().zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 200), fromMiddle(canvas, [event.clientX, event.clientY]));
  };
  canvas.onkeydown = (event) => {
    const [arrow, factor, action] = [ARROWS[event.key], ZOOM_KEYS[event.key], keys[event.key.toLowerCase()]];
    if (isShortcut(event) || !(arrow || factor || action)) return;
    event.preventDefault();
    if (action) action();
    else if (factor) current().zoom(factor);
    else if (event.shiftKey) current().move(...arrow.map((step) => (step * canvas.height) / 12));
    else current().turn(...arrow.map((step) => step / 10));
  };
}

