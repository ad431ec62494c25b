// The data, and what every part of the page shares. Names reach the page only as text nodes.

const byId = (id) => document.getElementById(id);
const load = (name) => JSON.parse(byId(`data-${name}`).textContent);

const facts = load("facts");
const scenes = load("scenes");
const pictures = load("pictures");
const objects = load("objects").map((object, index) => ({ ...object, picture: pictures[index] }));
const classes = new Map([...facts.classes, facts.unknown].map((kind) => [kind.id, kind]));

const SOFT_INK = "#646c7e";
const RULE = "#e2e5ec";

const classOf = (id) => classes.get(id) ?? facts.unknown;
const css = (color) => `rgb(${color.join(" ")})`;
const colorOf = (id) => css(classOf(id).color);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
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

/** Keeps a canvas drawn by `draw(pen, width, height)`, in CSS pixels. */
function chart(canvas, draw) {
  onSize(canvas, (width, height) => {
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${getComputedStyle(canvas).fontFamily}`;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    draw(pen, width, height);
  });
}

function stroke(pen, color, points, width = 1) {
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.stroke();
}

/** About five round numbers from `low` to `high`. */
function ticks(low, high) {
  if (!(high > low)) return [low];
  const decade = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = [1, 2, 5, 10].map((times) => times * decade).find((size) => (high - low) / size <= 6);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(10)));
}

/** Shows the nodes that `content(event)` returns beside the pointer while it is over `node`. */
function explainOnHover(node, content) {
  const tip = byId("tip");
  node.addEventListener("pointerleave", () => (tip.hidden = true));
  node.addEventListener("pointermove", (event) => {
    const nodes = event.buttons ? [] : content(event);
    tip.hidden = nodes.length === 0;
    tip.replaceChildren(...nodes);
    const beside = (at, size, room) => `${Math.max(0, at + size + 24 > room ? at - size - 14 : at + 14)}px`;
    tip.style.left = beside(event.clientX, tip.offsetWidth, innerWidth);
    tip.style.top = beside(event.clientY, tip.offsetHeight, innerHeight);
  });
}

