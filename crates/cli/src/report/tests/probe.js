// Appended to a report by the tests: uses the page, then replaces it with what it saw, as JSON.

const seen = { errors: [] };
addEventListener("error", ({ message }) => seen.errors.push(message));
addEventListener("securitypolicyviolation", ({ blockedURI }) => seen.errors.push(blockedURI));
// A browser that only dumps the document may never paint a frame.
window.requestAnimationFrame = (draw) => setTimeout(draw);

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const texts = (selector, within) => all(selector, within).map((node) => node.textContent);
const settle = () => new Promise((done) => setTimeout(done, 50));
const pixels = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
const isShown = (node) => (node.tagName === "IMG" ? node.naturalWidth > 0 : pixels(node).some(Boolean));

function point(node, type, x, y, buttons = 0) {
  const { left, top } = node.getBoundingClientRect();
  node.dispatchEvent(new PointerEvent(type, { clientX: left + x, clientY: top + y, buttons, isPrimary: true }));
}

function look() {
  seen.title = texts("h1")[0];
  seen.elements = all("*").length;
  seen.images = all("img").filter(isShown).length;
  seen.painted = all("canvas[id]").filter(isShown).map(({ id }) => id);
  seen.shelves = texts(".shelf h3");
  seen.tiles = all(".shelf").map((shelf) => all(".tile > :is(img, canvas)", shelf).filter(isShown).length);
  seen.scores = texts("#accuracy, #nmi, #purity");
  seen.confusion = all("#confusion tr").map((row) => texts("th, td", row));
}

async function useScene(canvas) {
  const opaque = pixels(canvas);
  const colorful = opaque.findIndex((red, at) => at % 4 === 0 && red > 180) / 4;
  point(canvas, "pointermove", colorful % canvas.width, Math.floor(colorful / canvas.width));
  seen.picked = texts("#tip")[0];

  const actions = {
    drag: () => ["pointerdown", "pointermove", "pointerup"].forEach((type, step) => point(canvas, type, 50 * step, 9, 1)),
    wheel: () => canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: -100, ctrlKey: true })),
    key: () => canvas.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" })),
    top: () => all("#scene-top")[0].click(),
  };
  seen.changedScene = [];
  for (const [name, act] of Object.entries(actions)) {
    const before = pixels(canvas);
    act();
    await settle();
    if (pixels(canvas).some((value, at) => value !== before[at])) seen.changedScene.push(name);
  }
  for (let step = 0; step < 6; step++) all("#scene-next")[0].click();
}

function useGallery(search) {
  all(".tile").slice(0, 6).forEach((tile) => tile.click());
  seen.details = texts("#details")[0];
  all("#details")[0].close();

  const before = all(".tile").length;
  all(".more:not([hidden])")[0]?.click();
  seen.addedByMore = all(".tile").length - before;

  search.value = "CHAIR";
  search.dispatchEvent(new Event("input"));
  seen.foundBySearch = all(".tile").length;
}

addEventListener("load", async () => {
  try {
    await settle();
    look();
    for (const canvas of all("#scene")) await useScene(canvas);
    for (const canvas of all("canvas[id]")) point(canvas, "pointermove", 60, 60);
    all("#search").forEach(useGallery);
    await settle();
  } catch (error) {
    seen.errors.push(error.stack);
  }
  seen.hacked = "hacked" in window;
  const escape = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  document.documentElement.textContent = `@@${JSON.stringify(seen).replace(/[<>&@\u00a0]/g, escape)}@@`;
});
