// A shelf of pictures for each class, where classes are named and objects are moved between them.

const ROWS_A_CLICK = 8;
/** Shelves past these are drawn when they come near the window. */
const FIRST_SHELVES = 12;

/** The object whose tile is being dragged. */
let dragged = null;

function tileOf(object) {
  const tile = element("button.tile", pictureOf(object, 176), mixtureOf(object), element("span.badge"));
  Object.assign(tile, { ariaLabel: nameOf(object), draggable: canBeLabeled(object), onclick: () => showDetails(object) });
  tile.classList.toggle("doubtful", object.doubtful);
  tile.ondragstart = ({ dataTransfer }) => {
    dragged = object;
    dataTransfer.setData("application/x-objdisc", keyOf(object));
  };
  tile.ondragend = () => (dragged = null);
  explainOnHover(tile, () => [summaryOf(object, false)]);
  return tile;
}

/** Makes these the node's children, and leaves alone those that stay, so that none loses the focus. */
function keepChildren(node, children) {
  const wanted = new Set(children);
  for (const child of [...node.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, at) => node.children[at] !== child && node.insertBefore(child, node.children[at]));
}

/** A heading beside tiles, which are drawn only once it is opened. */
class Shelf {
  /** `home` is a class's number, `null` for the unknown, a label, or `undefined` for the doubtful. */
  constructor(home) {
    Object.assign(this, { home, rows: 0, made: new Map(), title: element("h3"), notes: element("div.note") });
    this.tiles = element("div.tiles");
    this.more = button("button.more", "", () => this.open(this.rows + ROWS_A_CLICK));
    if (typeof home === "number") this.name = nameField(home);
    this.node = element("div.shelf", element("div", this.title, this.name, this.notes, this.more), this.tiles);
    this.node.classList.toggle("apart", typeof home !== "number");
    this.node.shelf = this;
    if (home === null || home === undefined) return;
    this.node.ondragover = (event) => void (dragged && event.preventDefault());
    this.node.ondrop = () => homeOf(dragged) !== home && answer(dragged, home);
  }

  show(title, notes, members, labels) {
    Object.assign(this, { members, labels });
    this.title.replaceChildren(...title);
    this.notes.replaceChildren(...notes.filter(Boolean).map((note) => element("p", note)));
    if (this.name) this.name.value = nameOfClass(this.home) ?? "";
  }

  open(rows) {
    this.rows = Math.max(this.rows, rows);
    const columns = this.rows && getComputedStyle(this.tiles).gridTemplateColumns.split(" ").length;
    const tiles = this.members.slice(0, this.rows * columns).map((object) => {
      if (!this.made.has(object)) this.made.set(object, tileOf(object));
      this.made.get(object).lastChild.textContent = this.labels.get(keyOf(object)) ?? "";
      return this.made.get(object);
    });
    keepChildren(this.tiles, tiles);
    const left = this.members.length - tiles.length;
    Object.assign(this.more, { hidden: left === 0, textContent: `${figure(left)} more…` });
  }
}

function nameField(id) {
  const field = Object.assign(element("input.name"), { placeholder: "Name this class", ariaLabel: `Name of class ${id}` });
  field.setAttribute("list", "known-labels");
  field.onchange = () => typedLabel(field) !== null && nameClass(id, typedLabel(field));
  return field;
}

/** How many a shelf stands for: `listed` in the page, of which a search `found` some, and `absent` not in it. */
function tallyOf(found, listed, absent) {
  const total = count(listed + absent, facts.noun);
  if (found < listed) return `${figure(found)} found of ${total}`;
  return absent > 0 ? `${total}, ${figure(listed)} of them in this page` : total;
}

/** The home, title, notes and members of each shelf with an object that `matches`. */
function shelfContents(matches) {
  const homes = grouped(objects, homeOf);
  const contents = (home, title, listed, absent, ...notes) => {
    // Objects that were moved here come first, so that the move is seen.
    const members = listed.filter(matches).sort((a, b) => (a.class === home) - (b.class === home));
    return { home, title, members, notes: [tallyOf(members.length, listed.length, absent), ...notes] };
  };
  const ofClass = ({ id, count: total, truths }) => {
    const listed = homes.get(id) ?? [];
    const doubtful = listed.filter((object) => object.doubtful).length;
    const note = id === null ? "of no known class, or scraps" : doubtful > 0 && `${figure(doubtful)} of them doubtful`;
    const shares = truths.length > 0 && `truth: ${truths.map(([label, share]) => `${share}% ${label}`).join(", ")}`;
    return contents(id, [swatch(id), titleOf(id)], listed, total - (membersOf.get(id)?.length ?? 0), note, shares);
  };
  const labels = [...homes.keys()].filter((home) => typeof home === "string").sort();
  const doubtful = objects.filter((object) => object.doubtful).sort((a, b) => a.confidence - b.confidence);
  const unlisted = facts.doubtful - doubtful.length;
  return [
    ...facts.classes.map(ofClass),
    ...labels.map((label) => contents(label, [label], homes.get(label), 0, "a label of yours that no class has yet")),
    contents(undefined, ["Doubtful"], doubtful, unlisted, "from the shelves above, the least sure first"),
    ofClass(facts.unknown),
  ].filter(({ members }) => members.length > 0);
}

function matcherOf(search) {
  const wanted = search.value.trim().toLowerCase();
  const textsOf = (object) => [nameOf(object), object.truth, labelOf(object), titleOf(object.class)];
  return (object) => wanted === "" || textsOf(object).some((text) => text?.toLowerCase().includes(wanted));
}

if (byId("shelves")) {
  const shelves = new Map();
  const nothing = element("p.shelf.note", "Nothing matches.");
  const nearing = new IntersectionObserver(
    (changes) => changes.forEach(({ isIntersecting, target }) => isIntersecting && target.shelf.open(1)),
    { rootMargin: "600px" },
  );
  const arrange = () => {
    const labels = allLabels();
    const shown = shelfContents(matcherOf(byId("search"))).map(({ home, title, notes, members }) => {
      if (!shelves.has(home)) shelves.set(home, new Shelf(home));
      shelves.get(home).show(title, notes, members, labels);
      return shelves.get(home);
    });
    keepChildren(byId("shelves"), shown.length > 0 ? shown.map(({ node }) => node) : [nothing]);
    shown.forEach((shelf, place) => shelf.open(place < FIRST_SHELVES ? 1 : 0));
    shown.forEach(({ node }) => nearing.observe(node));
    const empty = facts.classes.filter(({ count }) => count === 0).map(({ id }) => titleOf(id));
    byId("empty-classes").textContent = empty.length > 0 ? `Classes with no ${facts.noun} here: ${empty.join(", ")}.` : "";
  };
  byId("search").oninput = arrange;
  when("labels", arrange);
  onSize(byId("search").parentElement, arrange);
}

