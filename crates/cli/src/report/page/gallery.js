// A shelf of pictures for each class, and one object's details.

const ROWS_A_CLICK = 8;

const nameOf = ({ file, segment }) => (segment === null ? file : `${file}, segment ${segment}`);

/** The object's picture, `side` pixels wide. One made of points has a `viewer`. */
function pictureOf(object, side) {
  const { picture } = object;
  if (!picture) return element("span.picture");
  if (picture.jpeg) {
    return Object.assign(element("img.picture"), { src: `data:image/jpeg;base64,${picture.jpeg}`, alt: "" });
  }
  const canvas = Object.assign(element("canvas.picture"), { width: side, height: side });
  const viewer = new Viewer(canvas, [surface(unpack(picture), classOf(object.class).color)]);
  viewer.frame(0.3, 0.4, [0.84, 0.84]);
  viewer.draw();
  // Thousands of thumbnails must not each keep a viewer's buffers.
  viewer.image = viewer.depths = viewer.owners = null;
  return Object.assign(canvas, { viewer });
}

function mixtureOf({ mixture }) {
  const part = ([topic, share]) => {
    const node = element("i");
    Object.assign(node.style, { width: `${share}%`, background: colorOf(topic) });
    return node;
  };
  return mixture.length > 0 && element("span.mixture", ...mixture.map(part));
}

/** A few lines about an object, for the tip beside the pointer. */
function summaryOf(object, withPicture = true) {
  return element(
    "div",
    withPicture && pictureOf(object, 192),
    element("p", swatch(object.class), element("b", classOf(object.class).name)),
    object.class !== null && element("p", `${object.confidence}% confident`),
    object.truth !== null && element("p", `truth: ${object.truth}`),
    element("p.note", nameOf(object)),
  );
}

function button(selector, label, onclick) {
  return Object.assign(element(selector, label), { onclick });
}

function showDetails(object) {
  const dialog = byId("details");
  const picture = pictureOf(object, 720);
  if (picture.viewer) steer(picture, () => picture.viewer);
  const row = (name, value) => value && element("tr", element("th", name), element("td", value));
  const scene = scenes.findIndex(({ segments }) => segments.some((part) => objects[part.object] === object));
  const visit = () => {
    dialog.close();
    showScene(scene);
    byId("scenes").scrollIntoView();
  };
  const text = element(
    "div",
    element("h2", swatch(object.class), classOf(object.class).name),
    element(
      "table.facts",
      row("file", object.file),
      row("segment", object.segment?.toString()),
      row("confidence", object.class !== null && `${object.confidence}%${object.doubtful ? " (doubtful)" : ""}`),
      row("true label", object.truth),
      row("extent as seen", object.picture?.size?.map(rounded).join(" × ")),
    ),
    mixtureOf(object),
    element("p.note", object.mixture.map(([topic, share]) => `${classOf(topic).name} ${share}%`).join(", ")),
    element(
      "div.actions",
      button("button", "Close", () => dialog.close()),
      scene >= 0 && button("button", "Show its scene", visit),
    ),
  );
  dialog.replaceChildren(element("div", picture, text));
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  byId("tip").hidden = true;
  dialog.showModal();
}

function tileOf(object) {
  const tile = element("button.tile", pictureOf(object, 176), mixtureOf(object));
  tile.setAttribute("aria-label", nameOf(object));
  tile.onclick = () => showDetails(object);
  explainOnHover(tile, () => [summaryOf(object, false)]);
  return tile;
}

/** The commonest true label among some objects, with its share of the labelled ones. */
function commonestLabel(members) {
  const labeled = members.filter(({ truth }) => truth !== null);
  const [most] = [...grouped(labeled, ({ truth }) => truth).values()].sort((a, b) => b.length - a.length);
  return most && `${Math.round((100 * most.length) / labeled.length)}% ${most[0].truth}`;
}

/** A heading beside tiles, which are drawn only when `fill(rows)` is called. */
function shelfOf(selector, title, notes, members) {
  const tiles = element("div.tiles");
  const more = button("button.more", "", () => shelf.fill(ROWS_A_CLICK));
  const heading = element("div", element("h3", ...title), ...notes.map((note) => note && element("p.note", note)), more);
  const shelf = element(selector, heading, tiles);
  more.hidden = true;
  shelf.fill = (rows) => {
    const columns = getComputedStyle(tiles).gridTemplateColumns.split(" ").length;
    const shown = tiles.childElementCount;
    tiles.append(...members.slice(shown, shown + rows * columns).map(tileOf));
    const left = members.length - tiles.childElementCount;
    Object.assign(more, { hidden: left === 0, textContent: `${left.toLocaleString("en")} more…` });
  };
  return shelf;
}

function shelvesOf(found) {
  const members = grouped(found, (object) => object.class);
  const tally = (listed, total) => (found === objects ? count(total, "object") : `${listed} found`);
  const shelves = facts.classes.flatMap(({ id, name, count: total }) => {
    const own = members.get(id) ?? [];
    const sure = own.filter(({ doubtful }) => !doubtful);
    const notes = [tally(own.length, total), commonestLabel(own)];
    return found === objects || sure.length > 0 ? [shelfOf("div.shelf", [swatch(id), name], notes, sure)] : [];
  });
  const doubtful = found.filter((object) => object.doubtful).sort((a, b) => a.confidence - b.confidence);
  if (doubtful.length > 0) {
    const notes = [tally(doubtful.length, facts.doubtful), "the least sure first"];
    shelves.push(shelfOf("div.shelf.apart", ["Doubtful"], notes, doubtful));
  }
  if (members.has(null)) {
    const notes = [tally(members.get(null).length, facts.unknown.count), "of no known class, or scraps"];
    shelves.push(shelfOf("div.shelf.apart", [swatch(null), "Unknown"], notes, members.get(null)));
  }
  return shelves.length > 0 ? shelves : [element("p.shelf.note", "Nothing matches.")];
}

if (byId("shelves")) {
  const fillOnce = (shelf) => {
    nearing.unobserve(shelf);
    shelf.fill?.(1);
  };
  const nearing = new IntersectionObserver(
    (changes) => changes.forEach(({ isIntersecting, target }) => isIntersecting && fillOnce(target)),
    { rootMargin: "600px" },
  );
  const show = (found) => {
    const shelves = shelvesOf(found);
    nearing.disconnect();
    byId("shelves").replaceChildren();
    shelves.forEach((shelf) => byId("shelves").append(shelf));
    shelves.slice(0, 12).forEach(fillOnce);
    shelves.slice(12).forEach((shelf) => nearing.observe(shelf));
  };
  byId("search").oninput = ({ target }) => {
    const wanted = target.value.trim().toLowerCase();
    const matches = ({ file, truth }) => `${file}\n${truth ?? ""}`.toLowerCase().includes(wanted);
    show(wanted ? objects.filter(matches) : objects);
  };
  show(objects);
}

