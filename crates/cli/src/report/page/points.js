// Draws points into a canvas with a depth buffer. It needs no WebGL, so it works on any machine.

/** x, y and z of each point, from 11, 11 and 10 bits of the box's size. */
function unpack({ size, points }) {
  const codes = new DataView(decode(points).buffer);
  const xyz = new Float32Array((codes.byteLength / 4) * 3);
  for (let index = 0; index < codes.byteLength / 4; index++) {
    const code = codes.getUint32(4 * index, true);
    xyz[3 * index] = ((code & 2047) / 2047) * size[0];
    xyz[3 * index + 1] = (((code >>> 11) & 2047) / 2047) * size[1];
    xyz[3 * index + 2] = ((code >>> 22) / 1023) * size[2];
  }
  return xyz;
}

function boundsOf(arrays) {
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  for (const xyz of arrays) {
    xyz.forEach((value, index) => {
      low[index % 3] = Math.min(low[index % 3], value);
      high[index % 3] = Math.max(high[index % 3], value);
    });
  }
  const size = low.map((value, axis) => high[axis] - value);
  return { size, middle: low.map((value, axis) => value + size[axis] / 2) };
}

/** Points of one colour, with dots just large enough to close the surface between them. */
function surface(xyz, color) {
  const bounds = boundsOf([xyz]);
  const [, middle, longest] = [...bounds.size].sort((a, b) => a - b);
  const radius = 0.72 * Math.sqrt((longest * middle) / (xyz.length / 3));
  return { xyz, color, bounds, radius: Math.min(radius, longest / 32) };
}

/** An orthographic view of some surfaces, which fits the `framed` ones into its canvas. */
class Viewer {
  constructor(canvas, surfaces, framed = surfaces) {
    Object.assign(this, { canvas, surfaces, framed });
    this.middle = boundsOf(framed.map(({ xyz }) => xyz)).middle;
  }

  /** Looks from this direction, with the framed points filling this share of the width and height. */
  frame(yaw, pitch, fill) {
    Object.assign(this, { yaw, pitch, scale: 1, shift: [0, 0] });
    const seen = boundsOf(this.framed.map(({ xyz }) => this.project(xyz)));
    const { width, height } = this.canvas;
    const scale = Math.min((fill[0] * width) / seen.size[0], (fill[1] * height) / seen.size[1]);
    this.scale = Number.isFinite(scale) && scale > 0 ? scale : 1;
    this.shift = [width / 2, height / 2].map((at, axis) => at - seen.middle[axis] * this.scale);
    this.span = Math.hypot(...seen.size) || 1;
  }

  /** Column, row and depth of each point, all in pixels. */
  project(xyz) {
    const { scale, shift, middle } = this;
    const [sinYaw, cosYaw] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const [sinPitch, cosPitch] = [Math.sin(this.pitch), Math.cos(this.pitch)];
    const seen = new Float32Array(xyz.length);
    for (let at = 0; at < xyz.length; at += 3) {
      const x = xyz[at] - middle[0], y = xyz[at + 1] - middle[1], z = xyz[at + 2] - middle[2];
      const away = x * sinYaw + y * cosYaw;
      seen[at] = shift[0] + scale * (x * cosYaw - y * sinYaw);
      seen[at + 1] = shift[1] - scale * (z * cosPitch + away * sinPitch);
      seen[at + 2] = scale * (away * cosPitch - z * sinPitch);
    }
    return seen;
  }

  draw() {
    const { width, height } = this.canvas;
    if (this.image?.width !== width || this.image.height !== height) {
      this.image = new ImageData(width, height);
      this.depths = new Float32Array(width * height);
      this.owners = new Uint16Array(width * height);
    }
    this.depths.fill(Infinity);
    this.surfaces.forEach((surface, owner) => this.splat(surface, owner));
    this.shade();
    this.canvas.getContext("2d").putImageData(this.image, 0, 0);
    this.ondraw?.();
  }

  splat({ xyz, radius: wanted, smallest = 0.75 }, owner) {
    const { depths, owners, image: { width, height } } = this;
    const radius = clamp(wanted * this.scale || 0, smallest, 24);
    const seen = this.project(xyz);
    for (let at = 0; at < seen.length; at += 3) {
      const x = seen[at], y = seen[at + 1], depth = seen[at + 2];
      for (let row = Math.max(0, Math.ceil(y - radius)); row <= y + radius && row < height; row++) {
        const half = Math.sqrt(radius * radius - (row - y) ** 2);
        for (let column = Math.max(0, Math.ceil(x - half)); column <= x + half && column < width; column++) {
          const pixel = row * width + column;
          if (depth >= depths[pixel]) continue;
          depths[pixel] = depth;
          owners[pixel] = owner;
        }
      }
    }
  }

  /** Lights each pixel by the slope of the depth around it, and darkens it behind an edge. */
  shade() {
    const { depths, owners, surfaces, image: { width, height, data } } = this;
    const reaches = surfaces.map(({ radius }) => Math.round(clamp(1.2 * radius * this.scale || 0, 1, 8)));
    data.fill(0);
    for (let pixel = 0; pixel < width * height; pixel++) {
      const depth = depths[pixel];
      if (depth === Infinity) continue;
      const { color, flat } = surfaces[owners[pixel]];
      let light = 1 - clamp(depth / (this.span * this.scale), -0.5, 0.5) * 0.5;
      if (!flat) {
        const reach = reaches[owners[pixel]];
        const left = drop(depths[pixel - reach], depth, reach);
        const right = drop(depths[pixel + reach], depth, reach);
        const above = drop(depths[pixel - reach * width], depth, reach);
        const below = drop(depths[pixel + reach * width], depth, reach);
        const hidden = Math.max(0, -left, -right, -above, -below);
        light *= 1 + 0.05 * (left - right) + 0.07 * (above - below) - 0.09 * hidden;
      }
      for (let channel = 0; channel < 3; channel++) data[4 * pixel + channel] = color[channel] * light;
      data[4 * pixel + 3] = 255;
    }
  }

  /** The surface under a pointer event, or within a few pixels of it. */
  surfaceAt({ offsetX, offsetY }, wanted) {
    const { width, clientWidth } = this.canvas;
    const [column, row] = [offsetX, offsetY].map((at) => Math.round((at * width) / clientWidth));
    for (const down of [0, -2, 2, -4, 4]) {
      for (const across of [0, -2, 2, -4, 4]) {
        const pixel = (row + down) * width + column + across;
        if (this.depths[pixel] < Infinity && wanted(this.surfaces[this.owners[pixel]])) {
          return this.surfaces[this.owners[pixel]];
        }
      }
    }
  }

  /** Draws once before the next frame, however often it is asked. */
  redraw() {
    cancelAnimationFrame(this.pending);
    this.pending = requestAnimationFrame(() => this.draw());
  }

  turn(across, down) {
    this.yaw += across;
    this.pitch = clamp(this.pitch + down, -Math.PI / 2, Math.PI / 2);
    this.redraw();
  }

  move(across, down) {
    this.shift = [this.shift[0] + across, this.shift[1] + down];
    this.redraw();
  }

  /** Magnifies about a pixel. */
  zoom(factor, about = [this.canvas.width / 2, this.canvas.height / 2]) {
    const times = (this.span * this.scale * factor) / this.canvas.width;
    if (times > 200 ? factor > 1 : times < 0.05 && factor < 1) return;
    this.scale *= factor;
    this.shift = this.shift.map((at, axis) => about[axis] + (at - about[axis]) * factor);
    this.redraw();
  }
}

/** How much deeper a neighbouring pixel lies, as a bounded slope. An empty one counts as level. */
function drop(neighbor, depth, reach) {
  return neighbor < Infinity ? clamp((neighbor - depth) / reach, -2.5, 2.5) : 0;
}

/** Lets pointer, wheel and keys steer whichever viewer `current()` returns. */
function steer(canvas, current, onClick) {
  const pixels = (length) => (length * canvas.width) / canvas.clientWidth;
  let last = null;
  let travelled = 0;
  canvas.tabIndex = 0;
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onpointerdown = (event) => {
    [last, travelled] = [event, 0];
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!last || !event.buttons || !event.isPrimary) return;
    const [across, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    [last, travelled] = [event, travelled + Math.hypot(across, down)];
    if (event.shiftKey || event.buttons > 1) current().move(pixels(across), pixels(down));
    else current().turn(across / 160, down / 160);
  };
  canvas.onpointerup = () => (last = null);
  canvas.onclick = (event) => travelled < 4 && onClick?.(event);
  canvas.onwheel = (event) => {
    // Until the canvas is clicked the wheel scrolls the page. A pinch arrives with ctrlKey.
    if (document.activeElement !== canvas && !event.ctrlKey) return;
    event.preventDefault();
    current().zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 200), [event.offsetX, event.offsetY].map(pixels));
  };
  canvas.onkeydown = (event) => {
    const turn = { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, -0.1], ArrowDown: [0, 0.1] }[event.key];
    const factor = { "+": 1.2, "=": 1.2, "-": 1 / 1.2 }[event.key];
    if (turn) current().turn(...turn);
    else if (factor) current().zoom(factor);
    else return;
    event.preventDefault();
  };
}

