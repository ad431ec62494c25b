// One object: its picture, and a few lines about it.

const placeOf = ({ file, segment }) => (segment === null ? file : `${file}, segment ${segment}`);
const nameOf = (object) => (object.instance ? `instance ${object.instance.number}` : placeOf(object));

/** A picture that is `side` pixels wide, in a class's colour. One made of points has a `viewer`. */
function pictureOf({ picture, class: id }, side) {
  if (!picture) return element("span.picture");
  if (picture.jpeg) {
    const src = `data:image/jpeg;base64,${picture.jpeg}`;
    return Object.assign(element("img.picture"), { src, alt: "", draggable: false });
  }
  const canvas = Object.assign(element("canvas.picture"), { width: side, height: side });
  const xyz = unpack(picture.points);
  const viewer = new Viewer(canvas, [surface(xyz, classOf(id).color)]);
  viewer.frame([xyz], 0.3, 0.4, [0.84, 0.84]);
  viewer.draw();
  // Thousands of thumbnails must not each keep a viewer's buffers.
  viewer.image = viewer.depths = viewer.owners = null;
  return Object.assign(canvas, { viewer });
}

function largePictureOf(object) {
  const picture = pictureOf(object, 640);
  if (picture.viewer) steer(picture, () => picture.viewer);
  picture.ariaLabel = picture.viewer ? "The object. Arrow keys turn it." : "The view";
  return picture;
}

/** Its width, depth and height as the sensor faced it, or nothing for a view. */
const extentOf = ({ picture }) => picture?.points && boundsOf([unpack(picture.points)]).size.map(rounded).join(" × ");

function mixtureOf({ mixture }) {
  const part = ([topic, share]) => {
    const node = element("i");
    Object.assign(node.style, { width: `${share}%`, background: colorOf(topic) });
    return node;
  };
  return mixture.length > 0 && element("span.mixture", ...mixture.map(part));
}

function sharesOf({ mixture }) {
  const part = ([topic, share]) => element("span", swatch(topic), `${titleOf(topic)}: ${share}%`);
  return element("div.key", ...mixture.map(part));
}

/** A few lines about an object, for the tip beside the pointer. */
function summaryOf(object, withPicture = true) {
  return element(
    "div",
    withPicture && pictureOf(object, 192),
    element("p", swatch(object.class), element("b", titleOf(object.class))),
    object.class !== null && element("p", `${object.confidence}% confident`),
    labelOf(object) && element("p", `your label: ${labelOf(object)}`),
    object.truth !== null && element("p", `truth: ${object.truth}`),
    element("p.note", nameOf(object)),
  );
}

