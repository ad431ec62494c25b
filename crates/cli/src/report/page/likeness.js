// The similarity matrix (figure 7 of Endres et al.) and the merge tree.

/** From the most alike to the least. */
const RAMP = [[16, 26, 64], [36, 84, 160], [98, 164, 206], [200, 228, 234], [252, 252, 248]];
/** The width of the strips of class colours, with their gap. */
const STRIP = 12;
const AXIS = 34;

function rampColor(byte) {
  const at = (byte / 255.01) * (RAMP.length - 1);
  const [from, to] = RAMP.slice(Math.floor(at));
  return from.map((value, channel) => value + (to[channel] - value) * (at % 1));
}

function showMatrix(canvas, compared, { distances, farthest }) {
  const [bytes, { length }] = [decode(distances), compared];
  const cells = new ImageData(length, length);
  bytes.forEach((byte, cell) => cells.data.set([...rampColor(byte), 255], 4 * cell));
  const small = Object.assign(element("canvas"), { width: length, height: length });
  small.getContext("2d").putImageData(cells, 0, 0);

  chart(canvas, (pen, width) => {
    const step = (width - STRIP) / length;
    pen.imageSmoothingEnabled = false;
    pen.drawImage(small, STRIP, STRIP, width - STRIP, width - STRIP);
    compared.forEach((object, index) => {
      pen.fillStyle = colorOf(object.class);
      pen.fillRect(Math.floor(STRIP + index * step), 0, Math.ceil(step) + 1, STRIP - 4);
      pen.fillRect(0, Math.floor(STRIP + index * step), STRIP - 4, Math.ceil(step) + 1);
    });
  });
  explainOnHover(canvas, ({ offsetX, offsetY }) => {
    const place = (at) => Math.floor(((at - STRIP) / (canvas.clientWidth - STRIP)) * length);
    const [row, column] = [place(offsetY), place(offsetX)];
    if (!compared[row] || !compared[column]) return [];
    const byte = bytes[row * length + column];
    const pair = [summaryOf(compared[row]), summaryOf(compared[column])];
    pair[1].append(element("p", `distance ${byte === 255 ? "over" : "about"} ${rounded((byte / 255) * farthest)}`));
    return pair;
  });
}

/** Every node of the tree, the root last, and its leaves from top to bottom. */
function layOutTree(compared, merges) {
  const nodes = compared.map((object) => ({ object, height: 0, color: colorOf(object.class) }));
  for (const [left, right, height] of merges) {
    const children = [nodes[left], nodes[right]];
    nodes.push({ children, height, color: children[0].color === children[1].color ? children[0].color : null });
  }
  const leaves = [];
  const place = (node) => {
    node.row = node.children ? (place(node.children[0]) + place(node.children[1])) / 2 : leaves.push(node) - 0.5;
    return node.row;
  };
  place(nodes.at(-1));
  return { nodes, leaves };
}

function showTree(canvas, compared, { merges }) {
  const { nodes, leaves } = layOutTree(compared, merges);
  const highest = nodes.at(-1).height || 1;
  chart(canvas, (pen, width, height) => {
    const step = (height - AXIS) / leaves.length;
    const x = (distance) => STRIP + (distance / highest) * (width - STRIP - 16);
    pen.fillStyle = SOFT_INK;
    pen.fillText("distance", width / 2, height - 6);
    for (const tick of ticks(0, highest)) {
      stroke(pen, RULE, [[x(tick), 0], [x(tick), height - AXIS + 3]]);
      pen.fillText(tick, x(tick), height - AXIS + 13);
    }
    for (const node of nodes) {
      for (const child of node.children ?? []) {
        const elbow = [[child.height, child.row], [node.height, child.row], [node.height, node.row]];
        const path = elbow.map(([distance, row]) => [x(distance), row * step]);
        stroke(pen, child.color ?? SOFT_INK, path, clamp(step / 3, 1, 1.8));
      }
    }
    for (const { color, row } of leaves) {
      pen.fillStyle = color;
      pen.fillRect(0, Math.floor((row - 0.5) * step), STRIP - 4, Math.ceil(step));
    }
  });
  const objectAt = ({ offsetY }) => leaves[Math.floor((offsetY / (canvas.clientHeight - AXIS)) * leaves.length)]?.object;
  explainOnHover(canvas, (event) => (objectAt(event) ? [summaryOf(objectAt(event))] : []));
  canvas.onclick = (event) => objectAt(event) && showDetails(objectAt(event));
}

if (byId("likeness")) {
  const likeness = load("similarity");
  const compared = likeness.objects.map((index) => objects[index]);
  showMatrix(byId("matrix"), compared, likeness);
  showTree(byId("tree"), compared, likeness);
}

