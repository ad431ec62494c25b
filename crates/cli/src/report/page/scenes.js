// Whole scans, coloured by class.

const GROUND = [92, 104, 130];
/** With more classified objects than this, their names would hide the scene. */
const MAX_TAGS = 14;
/** Pixels for each CSS pixel. More would slow the turning. */
const MAX_DENSITY = 1.5;

let sceneViewer;

function surfacesOf(scene) {
  const xyz = unpack(scene);
  let end = 3 * scene.background;
  const smallest = (scene.background < 6000 ? 1.6 : 1) * Math.min(devicePixelRatio, MAX_DENSITY);
  const ground = { xyz: xyz.subarray(0, end), color: GROUND, flat: true, radius: 0, smallest };
  const segments = scene.segments.map((segment) => {
    const own = xyz.subarray(end, (end += 3 * segment.count));
    return { ...surface(own, classOf(segment.class).color), segment };
  });
  // The dots that would close a large, sparse segment would bury its neighbours.
  const usual = median(segments.map(({ radius }) => radius));
  for (const segment of segments) segment.radius = Math.min(segment.radius, 1.5 * usual);
  return [ground, ...segments];
}

/** What the first view must hold: the objects, less the outermost where there are many. */
function subjectsOf(surfaces, classified) {
  if (classified.length <= 3) return surfaces;
  if (classified.length <= MAX_TAGS) return classified;
  const middle = [0, 1, 2].map((axis) => median(classified.map(({ bounds }) => bounds.middle[axis])));
  const remoteness = ({ bounds }) => Math.hypot(...bounds.middle.map((at, axis) => Math.abs(at - middle[axis]) + bounds.size[axis] / 2));
  return [...classified].sort((a, b) => remoteness(a) - remoteness(b)).slice(0, 0.75 * classified.length);
}

/** Keeps each classified object's name above it. */
function tagObjects(viewer, classified) {
  const tagged = classified.length <= MAX_TAGS ? classified : [];
  const tags = tagged.map(({ segment }) => element("span", swatch(segment.class), classOf(segment.class).name));
  byId("scene-tags").replaceChildren(...tags);
  viewer.ondraw = () => {
    tagged.forEach(({ xyz }, index) => {
      const { middle, size } = boundsOf([viewer.project(xyz)]);
      const [column, row] = [middle[0], middle[1] - size[1] / 2];
      const { width, height } = viewer.canvas;
      Object.assign(tags[index].style, { left: `${(100 * column) / width}%`, top: `${(100 * row) / height}%` });
    });
  };
}

function showScene(index) {
  const scene = scenes[index];
  const surfaces = surfacesOf(scene);
  const classified = surfaces.filter(({ segment }) => segment && segment.class !== null);
  sceneViewer = new Viewer(byId("scene"), surfaces, subjectsOf(surfaces, classified));
  tagObjects(sceneViewer, classified);
  frameScene();

  const present = [...grouped(scene.segments, (segment) => segment.class)];
  present.sort(([a], [b]) => (a ?? Infinity) - (b ?? Infinity));
  const chip = ([id, own]) => element("span", swatch(id), `${classOf(id).name} × ${own.length}`);
  byId("scene-legend").replaceChildren(...present.map(chip));
  byId("scene-choice").selectedIndex = index;
}

function frameScene(pitch = 0.42) {
  sceneViewer.frame(0.12, pitch, [0.86, 0.68]);
  sceneViewer.move(0, 0.03 * sceneViewer.canvas.height);
  sceneViewer.draw();
}

if (scenes.length > 0) {
  const [canvas, choice] = [byId("scene"), byId("scene-choice")];
  const step = (by) => showScene((choice.selectedIndex + by + scenes.length) % scenes.length);
  const objectAt = (event) => objects[sceneViewer.surfaceAt(event, ({ segment }) => segment)?.segment.object];
  choice.append(...scenes.map(({ file }) => new Option(file)));
  choice.onchange = () => step(0);
  byId("scene-previous").onclick = () => step(-1);
  byId("scene-next").onclick = () => step(1);
  byId("scene-top").onclick = () => frameScene(Math.PI / 2);
  byId("scene-in").onclick = () => sceneViewer.zoom(1.4);
  byId("scene-out").onclick = () => sceneViewer.zoom(1 / 1.4);
  byId("scene-reset").onclick = () => frameScene();

  // Open on the scene with the most classes in it, and of those the one that shows them in most detail.
  const variety = scenes.map(({ segments }) => {
    const fewestPoints = Math.min(...segments.map((part) => part.count));
    return new Set(segments.map((part) => part.class)).add(null).size - 1 / (fewestPoints + 1);
  });
  choice.selectedIndex = variety.indexOf(Math.max(...variety));
  onSize(canvas, (width, height) => {
    const density = Math.min(devicePixelRatio, MAX_DENSITY);
    Object.assign(canvas, { width: width * density, height: height * density });
    step(0);
  });
  steer(canvas, () => sceneViewer, (event) => objectAt(event) && showDetails(objectAt(event)));
  explainOnHover(canvas, (event) => (objectAt(event) ? [summaryOf(objectAt(event))] : []));
}

