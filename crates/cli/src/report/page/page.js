// The data, and what every part of the page shares. Names reach the page only as text nodes.

const byId = (id) => document.getElementById(id);
const load = (name) => JSON.parse(byId(`data-${name}`).textContent);

const facts = load("facts");
const files = load("files");
const scenes = load("scenes");
const map = load("map");
const pictures = load("pictures");
const objects = load("objects").map((object, place) => ({
  ...object,
  file: files[object.file],
  picture: pictures[place],
  instance: map?.instances[place],
}));
const classes = new Map([...facts.classes, facts.unknown].map((kind) => [kind.id, kind]));
scenes.forEach(({ segments }, scene) => {
  for (const { object } of segments) if (object !== null) objects[object].scene = scene;
});

// The parts of the page tell each other that the "labels" or class "names" changed, or to "locate" an object.
const events = new EventTarget();
const announce = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
const when = (name, react) => events.addEventListener(name, ({ detail }) => react(detail));

const classOf = (id) => classes.get(id) ?? facts.unknown;
const css = (color) => `rgb(${color.join(" ")})`;
const colorOf = (id) => css(classOf(id).color);
const figure = (number) => number.toLocaleString("en");
const count = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
const rounded = (number) => String(Number(Number(number).toPrecision(3)));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const median = (values) => Float64Array.from(values).sort()[values.length >> 1];
const decode = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/** `element("p.note", "text", child)`. Children that are null or false are left out. */
function element(selector, ...children) {
  const [tag, ...names] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...names);
  node.append(...children.filter(Boolean));
  return node;
}

function button(selector, label, onclick) {
  return Object.assign(element(selector, label), { onclick });
}

function swatch(id) {
  const node = element("i.swatch");
  node.style.background = colorOf(id);
  return node;
}

/** The items under each key, in the order that the keys first appear. */
function grouped(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

/** The groups of `grouped`, as pairs of key and items, the largest first. */
const commonest = (items, key) => [...grouped(items, key)].sort((a, b) => b[1].length - a[1].length);

/** Whether a key was pressed as part of one of the browser's own shortcuts. */
const isShortcut = ({ ctrlKey, metaKey, altKey }) => ctrlKey || metaKey || altKey;

/** Calls `draw(width, height)` now and whenever the node's width or height changes. */
function onSize(node, draw) {
  let drawn;
  const update = () => {
    const size = [node.clientWidth, node.clientHeight];
    if (size[0] > 0 && size[1] > 0 && String(size) !== drawn) draw(...size);
    drawn = String(size);
  };
  update();
  new ResizeObserver(update).observe(node);
}

const hideTip = () => (byId("tip").hidden = true);
for (const name of ["pointerdown", "scroll"]) addEventListener(name, hideTip);

/** Shows the nodes that `content(event)` returns beside the pointer while it is over `node`, or after a tap. */
function explainOnHover(node, content) {
  const tip = byId("tip");
  const show = (event) => {
    const nodes = event.buttons || byId("details").open ? [] : content(event);
    tip.hidden = nodes.length === 0;
    tip.replaceChildren(...nodes);
    const beside = (at, size, room) => `${Math.max(0, at + size + 24 > room ? at - size - 14 : at + 14)}px`;
    tip.style.left = beside(event.clientX, tip.offsetWidth, innerWidth);
    tip.style.top = beside(event.clientY, tip.offsetHeight, innerHeight);
  };
  node.addEventListener("pointerleave", hideTip);
  for (const name of ["pointermove", "click"]) node.addEventListener(name, show);
}

