// What the charts share.

const SOFT_INK = "#646c7e";
const RULE = "#e2e5ec";

/** Keeps a canvas drawn by `draw(pen, width, height)`, in CSS pixels. */
function chart(canvas, draw) {
  const redraw = (width, height) => {
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${getComputedStyle(canvas).fontFamily}`;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    draw(pen, width, height);
  };
  onSize(canvas, redraw);
  when("names", () => redraw(canvas.clientWidth, canvas.clientHeight));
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

/** Marks the runs of one class along a row of objects with its colour, and its name or number if that fits. */
function markClasses(pen, row, step, barTop, textMiddle) {
  let start = 0;
  for (const [id, own] of grouped(row, (object) => object.class)) {
    const width = own.length * step;
    pen.fillStyle = colorOf(id);
    pen.fillRect(start, barTop, Math.max(width - 2, width / 2), 6);
    pen.fillStyle = SOFT_INK;
    const text = [titleOf(id), id ?? "?"].find((text) => pen.measureText(text).width < width - 4);
    pen.fillText(text ?? "", start + width / 2, textMiddle);
    start += width;
  }
}

/** Keeps `node` filled with the colour and name of some classes. */
function showKey(node, repeated) {
  const ids = [...classes.keys()].filter((id) => repeated.includes(id));
  const fill = () => node.replaceChildren(...ids.map((id) => element("span", swatch(id), titleOf(id))));
  fill();
  when("names", fill);
}

