// What a map adds to a scene: the robot's path, and the sightings of the marked object.

const PATH = "#ffffff";
const SIGHT = "#ffd966";

const statusOf = ({ moving, gone }) => [moving && "moving", gone && "gone"].filter(Boolean);

function dot(pen, color, [x, y], radius) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function drawMap(pen, viewer, marked) {
  const drawn = (point) => viewer.project(point).slice(0, 2);
  const path = map.path.map(drawn);
  stroke(pen, PATH, path, 2);
  if (path.length > 0) {
    dot(pen, PATH, path[0], 3.5);
    dot(pen, PATH, path.at(-1), 7);
  }
  const sightings = marked?.instance.sightings ?? [];
  for (const { from, at } of sightings) {
    stroke(pen, `${SIGHT}70`, [drawn(from), drawn(at)]);
    dot(pen, SIGHT, drawn(from), 3);
  }
  if (marked?.instance.moving) stroke(pen, SIGHT, sightings.map(({ at }) => drawn(at)), 3);
}

/** The pictures and frames in which an object was seen. */
function sightingsOf(object) {
  const { number, seen, sightings } = object.instance;
  const pictured = ({ picture, frame }) => {
    const drawn = pictureOf({ ...object, picture: map.pictures[picture] }, 176);
    return element("figure", drawn, element("figcaption.note", `frame ${frame}`));
  };
  const listed = (sighting) => element("li", `frame ${sighting.frame}: ${placeOf(sighting)}`);
  const summary = [titleOf(object.class), `seen ${count(seen, "time")}`, ...statusOf(object.instance)];
  return [
    element(
      "div.heading",
      element("h3", swatch(object.class), `Instance ${number}`),
      element("p", summary.join(", ")),
      button("button.more", "Details and label…", () => showDetails(object)),
    ),
    element("div.tiles", ...sightings.filter(({ picture }) => picture !== null).map(pictured)),
    element(
      "details.note",
      element("summary", sightings.length < seen ? `${sightings.length} of its sightings` : "Its sightings"),
      element("ul", ...sightings.map(listed)),
    ),
  ];
}

