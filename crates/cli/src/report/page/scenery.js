// A whole scan or a map in a canvas, coloured by class, in which one object can be marked.

const GROUND = [92, 104, 130];
/** Pixels for each CSS pixel. More would slow the turning. */
const MAX_DENSITY = 1.5;
/** A first view of more objects than this leaves out the outermost. */
const FEW_OBJECTS = 14;
const [YAW, PITCH] = [0.12, 0.42];

function surfacesOf(scene) {
  const xyz = unpack(scene.background);
  const smallest = (xyz.length < 18000 ? 1.6 : 1) * Math.min(devicePixelRatio, MAX_DENSITY);
  const ground = { xyz, color: GROUND, flat: true, radius: 0, smallest };
  const segments = scene.segments.map((segment) => ({
    ...surface(unpack(segment.points), classOf(segment.class).color),
    segment,
    object: objects[segment.object],
  }));
  // The dots that would close a large, sparse segment would bury its neighbours.
  const usual = median(segments.map(({ radius }) => radius));
  for (const segment of segments) segment.radius = Math.min(segment.radius, 1.5 * usual);
  return [ground, ...segments];
}

/** What the first view must hold: the objects, less the outermost where there are many. */
function subjectsOf(surfaces) {
  const classified = surfaces.filter(({ segment }) => segment && segment.class !== null);
  if (classified.length <= 3) return surfaces;
  if (classified.length <= FEW_OBJECTS) return classified;
  const middle = [0, 1, 2].map((axis) => median(classified.map(({ bounds }) => bounds.middle[axis])));
  const remoteness = ({ bounds }) =>
    Math.hypot(...bounds.middle.map((at, axis) => Math.abs(at - middle[axis]) + bounds.size[axis] / 2));
  return classified.sort((a, b) => remoteness(a) - remoteness(b)).slice(0, 0.75 * classified.length);
}

class Scenery {
  /** `decorate(pen)` draws over each picture. */
  constructor(canvas, decorate) {
    Object.assign(this, { canvas, decorate });
    onSize(canvas, (width, height) => {
      const density = Math.min(devicePixelRatio, MAX_DENSITY);
      Object.assign(canvas, { width: width * density, height: height * density });
      this.viewer?.draw();
    });
  }

  /** Turns to the scene with this index. Follow it with `overview` or `mark`. */
  load(index) {
    if (index === this.index) return;
    Object.assign(this, { index, viewer: new Viewer(this.canvas, surfacesOf(scenes[index])) });
    this.viewer.ondraw = (pen) => {
      this.decorate?.(pen);
      if (this.marked) this.outline(pen, this.marked);
    };
    this.mark(null);
  }

  /** `more` are further arrays of points to keep in view. */
  overview(pitch = PITCH, more = []) {
    this.viewer.frame([...subjectsOf(this.viewer.surfaces).map(({ xyz }) => xyz), ...more], YAW, pitch, [0.88, 0.8]);
    this.viewer.draw();
  }

  /** Shows one object in front of all others, which are dimmed. `null` marks none. */
  mark(object) {
    this.marked = this.viewer.surfaces.find((surface) => surface.object === object);
    for (const surface of this.viewer.surfaces) {
      surface.onTop = surface === this.marked;
      surface.faint = surface.segment && (this.marked ? surface !== this.marked : surface.object?.instance?.gone);
    }
    this.viewer.redraw();
  }

  /** Marks an object and puts it in the middle of its surroundings. */
  locate(object) {
    this.load(object.scene);
    this.mark(object);
    this.viewer.frame([this.marked.xyz], YAW, 1.4 * PITCH, [0.25, 0.25]);
    // Depth is shaded over the surroundings, not over the object alone.
    this.viewer.extent *= 10;
    this.viewer.draw();
  }

  outline(pen, { xyz }) {
    const { middle, size } = boundsOf([this.viewer.project(xyz)]);
    const [width, height] = [size[0] + 16, size[1] + 16];
    Object.assign(pen, { strokeStyle: "#fff", lineWidth: 2 });
    pen.strokeRect(middle[0] - width / 2, middle[1] - height / 2, width, height);
  }
}

