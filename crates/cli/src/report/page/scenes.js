// Whole scans, coloured by class.

const GROUND = [92, 104, 130];
/** With more classified objects than this, their names would hide the scene. */
const MAX_TAGS = 14;

let sceneViewer;

function surfacesOf(scene) {
  const xyz = unpack(scene);
  let end = 3 * scene.background;
  const ground = { xyz: xyz.subarray(0, end), color: GROUND, flat: true, radius: Math.max(...scene.size) / 700, largest: 2 };
  const segments = scene.segments.map((segment) => {
    const own = xyz.subarray(end, (end += 3 * segment.count));
    return { ...surface(own, classOf(segment.class).color), segment };
  });
  return [ground, ...segments];
}

/** Keeps each classified object's name above it. */
function tagObjects(viewer, classified) {
  const tagged = classified.length <= MAX_TAGS ? classified : [];
  const tags = tagged.map(({ segment }) => element("span", swatch(segment.class), classOf(segment.class).name));
  byId("scene-tags").replaceChildren(...tags);
  viewer.ondraw = () => {
    tagged.forEach(({ bounds: { middle, high } }, index) => {
      const [column, row] = viewer.project([middle[0], middle[1], high[2]]);
      const { width, height } = viewer.canvas;
      Object.assign(tags[index].style, { left: `${(100 * column) / width}%`, top: `${(100 * row) / height}%` });
    });
  };
}

function showScene(index) {
  const scene = scenes[index];
  const surfaces = surfacesOf(scene);
  const classified = surfaces.filter(({ segment }) => segment && segment.class !== null);
  // A few objects alone would be framed too tightly to show where they stand.
  sceneViewer = new Viewer(byId("scene"), surfaces, classified.length > 3 ? classified : surfaces);
  tagObjects(sceneViewer, classified);
  frameScene();

  const present = [...grouped(scene.segments, (segment) => segment.class)];
  present.sort(([a], [b]) => (a ?? Infinity) - (b ?? Infinity));
  const chip = ([id, own]) => element("span", swatch(id), `${classOf(id).name} × ${own.length}`);
  byId("scene-legend").replaceChildren(...present.map(chip));
  byId("scene-choice").selectedIndex = index;
}

function frameScene(pitch = 0.42) {
  sceneViewer.frame(0, pitch, [0.86, 0.72]);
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
  byId("scene-reset").onclick = () => frameScene();

  // Open on the scene with the most classes in it.
  const variety = scenes.map(({ segments }) => new Set(segments.map((part) => part.class)).add(null).size);
  choice.selectedIndex = variety.indexOf(Math.max(...variety));
  onSize(canvas, (width, height) => {
    const density = Math.min(devicePixelRatio, 1.5);
    Object.assign(canvas, { width: width * density, height: height * density });
    step(0);
  });
  steer(canvas, () => sceneViewer, (event) => objectAt(event) && showDetails(objectAt(event)));
  explainOnHover(canvas, (event) => (objectAt(event) ? [summaryOf(objectAt(event))] : []));
}

