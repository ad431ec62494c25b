// The large view of the scenes or the map, with its controls, tags and legend.

/** More names than this would hide the scene. */
const MAX_TAGS = 14;
const MAX_PATH_LETTERS = 36;

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function tagOf({ segment, object }) {
  const words = [titleOf(segment.class), ...(object?.instance ? statusOf(object.instance) : [])];
  return element("span", swatch(segment.class), words.join(", "));
}

/** Names the marked object, or all in view if they are few. A tag that would cover another is left out. */
function placeTags({ viewer, canvas, marked }) {
  const inView = ({ bounds }) => {
    const [column, row] = viewer.project(bounds.middle);
    return column > 0 && column < canvas.width && row > 0 && row < canvas.height;
  };
  const named = marked ? [marked] : viewer.surfaces.filter(({ segment }) => segment && segment.class !== null);
  const tagged = named.filter(inView).sort((a, b) => b.xyz.length - a.xyz.length);
  const taken = [];
  byId("scene-tags").replaceChildren();
  for (const surface of tagged.length <= MAX_TAGS ? tagged : []) {
    const { middle, size } = boundsOf([viewer.project(surface.xyz)]);
    const [column, row] = [middle[0], middle[1] - size[1] / 2].map((at) => (at * canvas.clientWidth) / canvas.width);
    const tag = byId("scene-tags").appendChild(tagOf(surface));
    tag.style.left = `${clamp(column - tag.offsetWidth / 2, 0, canvas.clientWidth - tag.offsetWidth)}px`;
    tag.style.top = `${Math.max(row - tag.offsetHeight - 10, 0)}px`;
    const place = tag.getBoundingClientRect();
    if (taken.some((other) => overlap(place, other))) tag.remove();
    else taken.push(place);
  }
}

function showLegend({ segments }) {
  const present = [...grouped(segments, (segment) => segment.class)].sort(([a], [b]) => (a ?? Infinity) - (b ?? Infinity));
  const chip = ([id, own]) => element("span", swatch(id), `${titleOf(id)} × ${own.length}`);
  byId("scene-legend").replaceChildren(...present.map(chip));
}

/** The ends of some paths: what follows the folders that they all share. */
function pathEnds(paths) {
  const shared = paths[0].split(/(?<=[/\\])/).slice(0, -1);
  while (!paths.every((path) => path.startsWith(shared.join("")))) shared.pop();
  const ends = paths.map((path) => path.slice(shared.join("").length));
  return ends.map((end) => (end.length > MAX_PATH_LETTERS ? `…${end.slice(-MAX_PATH_LETTERS)}` : end));
}

/** The scene with the most classes in it, and of those the one that shows them in most detail. */
function mostVariedScene() {
  const variety = scenes.map(({ segments }) => {
    const leastDetail = Math.min(...segments.map(({ points }) => points.length));
    return new Set(segments.map((part) => part.class)).add(null).size - 1 / leastDetail;
  });
  return variety.indexOf(Math.max(...variety));
}

class Stage {
  constructor(canvas) {
    this.scenery = new Scenery(canvas, (pen) => {
      if (map) drawMap(pen, this.scenery.viewer, this.marked);
      placeTags(this.scenery);
    });
  }

  get marked() {
    return this.scenery.marked?.object;
  }

  show(index, pitch) {
    this.scenery.load((index + scenes.length) % scenes.length);
    this.scenery.overview(pitch, map ? [map.path.flat()] : []);
    this.describe();
  }

  mark(object) {
    this.scenery.mark(object ?? null);
    this.describe();
  }

  locate(object) {
    this.scenery.locate(object);
    this.describe();
  }

  /** Goes this many objects on from the marked one. */
  step(by) {
    const listed = this.scenery.viewer.surfaces.map(({ object }) => object).filter(Boolean);
    const from = this.marked ? listed.indexOf(this.marked) : Math.min(-by, 0);
    if (listed.length > 0) this.locate(listed.at((from + by) % listed.length));
  }

  /** Brings the text around the canvas up to date. */
  describe() {
    const { marked, scenery: { index } } = this;
    showLegend(scenes[index]);
    byId("scene-status").textContent = marked ? `${nameOf(marked)}: ${titleOf(marked.class)}` : scenes[index].file;
    if (!map) byId("scene-choice").selectedIndex = index;
    else byId("sightings").replaceChildren(...(marked ? sightingsOf(marked) : []));
  }
}

function offerScenes(stage, choice) {
  const ends = pathEnds(scenes.map(({ file }) => file));
  choice.append(...ends.map((end, index) => new Option(`${index + 1} of ${scenes.length}: ${end}`)));
  choice.onchange = () => stage.show(choice.selectedIndex);
  byId("scene-previous").onclick = () => stage.show(choice.selectedIndex - 1);
  byId("scene-next").onclick = () => stage.show(choice.selectedIndex + 1);
}

if (byId("scene")) {
  const stage = new Stage(byId("scene"));
  const { scenery } = stage;
  const objectAt = (event) => scenery.viewer.surfaceAt(event, ({ segment }) => segment)?.object;
  const onClick = (event) => (map || !objectAt(event) ? stage.mark(objectAt(event)) : showDetails(objectAt(event)));
  const keys = {
    n: () => stage.step(1),
    p: () => stage.step(-1),
    enter: () => stage.marked && showDetails(stage.marked),
    escape: () => stage.mark(null),
  };
  steer(scenery.canvas, () => scenery.viewer, { onClick, keys });
  explainOnHover(scenery.canvas, (event) => (objectAt(event) ? [summaryOf(objectAt(event))] : []));

  if (!map) offerScenes(stage, byId("scene-choice"));
  byId("scene-in").onclick = () => scenery.viewer.zoom(1.4);
  byId("scene-out").onclick = () => scenery.viewer.zoom(1 / 1.4);
  byId("scene-top").onclick = () => stage.show(scenery.index, Math.PI / 2);
  byId("scene-reset").onclick = () => {
    stage.mark(null);
    stage.show(scenery.index);
  };
  when("names", () => stage.mark(stage.marked));
  when("locate", (object) => {
    stage.locate(object);
    scenery.canvas.focus({ preventScroll: true });
    byId("scenes").scrollIntoView();
  });
  stage.show(mostVariedScene());
}

