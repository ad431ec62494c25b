// Draws points into a canvas with a depth buffer. It needs no WebGL, so it works on any machine.

/** x, y and z of each point. Six floats give a box's corner and size, and 11, 11 and 10 bits a place in it. */
function unpack(base64) {
  const words = new DataView(decode(base64).buffer);
  const box = Array.from({ length: 6 }, (_, word) => words.getFloat32(4 * word, true));
  const xyz = new Float32Array((words.byteLength / 4 - box.length) * 3);
  for (let point = 0; 3 * point < xyz.length; point++) {
    const code = words.getUint32(4 * (box.length + point), true);
    xyz[3 * point] = box[0] + ((code & 2047) / 2047) * box[3];
    xyz[3 * point + 1] = box[1] + (((code >>> 11) & 2047) / 2047) * box[4];
    xyz[3 * point + 2] = box[2] + ((code >>> 22) / 1023) * box[5];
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

/**
 * An orthographic view of some surfaces. It turns about the point `pivot`, which is drawn `offset` from the canvas's
 * middle. That and `span`, the length that fills the canvas's height, are in the points' unit, so any size of canvas
 * shows the same view.
 */
class Viewer {
  constructor(canvas, surfaces) {
    Object.assign(this, { canvas, surfaces, yaw: 0, pitch: 0, pivot: [0, 0, 0], offset: [0, 0], span: 1 });
  }

  /** Pixels for each unit of length. */
  get scale() {
    return this.canvas.height / this.span;
  }

  /** Looks from this direction, with these arrays of points filling this share of the width and height. */
  frame(arrays, yaw, pitch, fill) {
    const { width, height } = this.canvas;
    const { middle, size } = boundsOf(arrays);
    Object.assign(this, { yaw, pitch, pivot: middle, offset: [0, 0], span: height, aim: null });
    const seen = boundsOf(arrays.map((xyz) => this.project(xyz)));
    const span = Math.max((seen.size[0] * height) / (fill[0] * width), seen.size[1] / fill[1]);
    this.span = Number.isFinite(span) && span > 0 ? span : 1;
    this.offset = [width / 2 - seen.middle[0], height / 2 - seen.middle[1]];
    this.extent = Math.hypot(...size) || 1;
  }

  /** Column, row and depth of each point, all in pixels. */
  project(xyz) {
    const { scale, pivot, offset, canvas } = this;
    const [column, row] = [canvas.width / 2 + scale * offset[0], canvas.height / 2 + scale * offset[1]];
    const [sinYaw, cosYaw] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const [sinPitch, cosPitch] = [Math.sin(this.pitch), Math.cos(this.pitch)];
    const seen = new Float32Array(xyz.length);
    for (let at = 0; at < xyz.length; at += 3) {
      const x = xyz[at] - pivot[0], y = xyz[at + 1] - pivot[1], z = xyz[at + 2] - pivot[2];
      const away = x * sinYaw + y * cosYaw;
      seen[at] = column + scale * (x * cosYaw - y * sinYaw);
      seen[at + 1] = row - scale * (z * cosPitch + away * sinPitch);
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
    const layers = [...this.surfaces.entries()].sort(([, a], [, b]) => Boolean(a.onTop) - Boolean(b.onTop));
    for (const [owner, surface] of layers) this.splat(surface, owner);
    this.shade();
    const pen = this.canvas.getContext("2d");
    pen.putImageData(this.image, 0, 0);
    this.ondraw?.(pen);
  }

  splat({ xyz, radius: wanted, smallest = 0.75, onTop }, owner) {
    const { depths, owners, image: { width, height } } = this;
    const radius = clamp(wanted * this.scale || 0, smallest, 24);
    const seen = this.project(xyz);
    for (let at = 0; at < seen.length; at += 3) {
      const x = seen[at], y = seen[at + 1], depth = seen[at + 2];
      for (let row = Math.max(0, Math.ceil(y - radius)); row <= y + radius && row < height; row++) {
        const half = Math.sqrt(radius * radius - (row - y) ** 2);
        for (let column = Math.max(0, Math.ceil(x - half)); column <= x + half && column < width; column++) {
          const pixel = row * width + column;
          if (depth >= depths[pixel] && (!onTop || owners[pixel] === owner)) continue;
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
    const deepest = this.extent * this.scale;
    data.fill(0);
    for (let pixel = 0; pixel < width * height; pixel++) {
      const depth = depths[pixel];
      if (depth === Infinity) continue;
      const { color, flat, faint } = surfaces[owners[pixel]];
      let light = 1 - clamp(depth / deepest, -0.5, 0.5) * 0.5;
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
      data[4 * pixel + 3] = faint ? 110 : 255;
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
    if (this.aim) this.pivotAt(this.aim);
    this.yaw += across;
    this.pitch = clamp(this.pitch + down, -Math.PI / 2, Math.PI / 2);
    this.redraw();
  }

  /** By so many pixels. The next turn is about what is then in the middle. */
  move(across, down) {
    this.offset = [this.offset[0] + across / this.scale, this.offset[1] + down / this.scale];
    this.aim = [0, 0];
    this.redraw();
  }

  /** Magnifies about a place, in pixels from the middle. The next turn is about what is drawn there. */
  zoom(factor, about = [0, 0]) {
    const times = (this.extent * factor) / this.span;
    if (times > 2000 ? factor > 1 : times < 0.005 && factor < 1) return;
    this.offset = this.offset.map((at, axis) => at + (about[axis] / this.scale) * (1 / factor - 1));
    this.span /= factor;
    this.aim = about.map((at) => at / this.scale);
    this.redraw();
  }

  /** Makes the point that is drawn nearest to a place the pivot, and leaves the picture as it is. */
  pivotAt(aim) {
    const { scale, canvas: { width, height } } = this;
    const [column, row] = [width / 2 + scale * aim[0], height / 2 + scale * aim[1]];
    let nearest = { gap: Infinity };
    for (const { xyz, flat } of this.surfaces) {
      const seen = this.project(xyz);
      for (let at = 0; at < seen.length; at += 3) {
        // An object near the place goes before the ground on it, and a front before what it hides.
        const gap = Math.max(Math.hypot(seen[at] - column, seen[at + 1] - row), height / 30) + (flat ? height / 4 : 0);
        if (gap > nearest.gap || (gap === nearest.gap && seen[at + 2] >= nearest.depth)) continue;
        const offset = [(seen[at] - width / 2) / scale, (seen[at + 1] - height / 2) / scale];
        nearest = { gap, depth: seen[at + 2], view: { pivot: xyz.slice(at, at + 3), offset } };
      }
    }
    Object.assign(this, nearest.view, { aim: null });
  }
}

/** How much deeper a neighbouring pixel lies, as a bounded slope. An empty one counts as level. */
function drop(neighbor, depth, reach) {
  return neighbor < Infinity ? clamp((neighbor - depth) / reach, -2.5, 2.5) : 0;
}

