// The similarity matrix (figure 7 of Endres et al.) and the merge tree.

/** From the most alike to the least. */
const RAMP = [[16, 26, 64], [36, 84, 160], [98, 164, 206], [200, 228, 234], [252, 252, 248]];
/** The width of the strips of class colours, with their gap. */
const STRIP = 12;
/** The same with the classes' names. */
const MARGIN = 28;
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
    const step = (width - MARGIN) / length;
    pen.imageSmoothingEnabled = false;
    pen.translate(MARGIN, 0);
    pen.drawImage(small, 0, MARGIN, width - MARGIN, width - MARGIN);
    markClasses(pen, compared, step, MARGIN - 10, 8);
    pen.translate(-MARGIN, width);
    pen.rotate(-Math.PI / 2);
    markClasses(pen, [...compared].reverse(), step, MARGIN - 10, 8);
  });
  explainOnHover(canvas, ({ offsetX, offsetY }) => {
    const place = (at) => Math.floor(((at - MARGIN) / (canvas.clientWidth - MARGIN)) * length);
    const [row, column] = [place(offsetY), place(offsetX)];
    const pair = [compared[row], compared[column]].filter(Boolean).map((object) => summaryOf(object));
    if (pair.length < 2) return pair;
    const byte = bytes[row * length + column];
    return [element("h3", `distance ${byte === 255 ? "over" : "about"} ${rounded((byte / 255) * farthest)}`), ...pair];
  });
  byId("ramp").style.background = `linear-gradient(to right, ${RAMP.map(css).join()})`;
  byId("farthest").textContent = rounded(farthest);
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
  const pixelsPerDistance = () => (canvas.clientWidth - STRIP - 16) / highest;
  chart(canvas, (pen, width, height) => {
    const step = (height - AXIS) / leaves.length;
    const x = (distance) => STRIP + distance * pixelsPerDistance();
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
  explainOnHover(canvas, (event) => {
    const distance = Math.max(0, event.offsetX - STRIP) / pixelsPerDistance();
    const groups = 1 + merges.filter(([, , height]) => height > distance).length;
    const cut = element("h3", `a cut at distance ${rounded(distance)} leaves ${count(groups, "group")}`);
    return objectAt(event) ? [cut, summaryOf(objectAt(event))] : [cut];
  });
  canvas.onclick = (event) => objectAt(event) && showDetails(objectAt(event));
}

if (byId("likeness")) {
  const likeness = load("similarity");
  const compared = likeness.objects.map((index) => objects[index]);
  showMatrix(byId("matrix"), compared, likeness);
  showTree(byId("tree"), compared, likeness);
  showKey(byId("tree-key"), compared.map((object) => object.class));
}

