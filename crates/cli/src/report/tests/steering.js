// A visit that moves about in the scene or the map.

/** The middle of the pixels that pass a test of their red, green, blue and alpha, as shares of the canvas. */
function middleOf(canvas, test) {
  const [data, sum] = [pixels(canvas), [0, 0, 0]];
  for (let at = 0; at < data.length; at += 4) {
    if (!test(...data.subarray(at, at + 4))) continue;
    [(at / 4) % canvas.width, at / 4 / canvas.width, 1].forEach((value, axis) => (sum[axis] += value));
  }
  return [sum[0] / sum[2] / canvas.width, sum[1] / sum[2] / canvas.height];
}

/** The only object of class 4, while it is not dimmed. */
const isViolet = (red, green, blue, alpha) => alpha === 255 && blue > 1.3 * red && red > 1.3 * green;
const isWhite = (...channels) => channels.every((value) => value === 255);
const isYellow = (red, green, blue) => red === 255 && green === 217 && blue === 102;

function drag(canvas, ...fingers) {
  ["pointerdown", "pointermove", "pointerup"].forEach((name, step) => {
    fingers.forEach((path, pointerId) => point(canvas, name, path[Math.min(step, 1)], 99, { pointerId, buttons: 1 }));
  });
}

async function tryControls(seen, canvas) {
  const actions = {
    drag: () => drag(canvas, [0, 50]),
    pinch: () => drag(canvas, [200, 180], [300, 320]),
    key: () => press(canvas, "ArrowLeft"),
    pan: () => press(canvas, "ArrowLeft", { shiftKey: true }),
    shortcut: () => (seen.tookShortcut = press(canvas, "+", { ctrlKey: true }) || press(canvas, "ArrowLeft", { altKey: true })),
    top: () => one("#scene-top").click(),
  };
  seen.changedScene = [];
  for (const [name, act] of Object.entries(actions)) {
    const before = pixels(canvas);
    act();
    await settle();
    if (pixels(canvas).some((value, at) => value !== before[at])) seen.changedScene.push(name);
  }
}

async function zoomAndTurn(seen, canvas) {
  one("#scene-reset").click();
  const [x, y] = middleOf(canvas, isViolet);
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const wheel = { deltaY: -40, ctrlKey: true, clientX: left + x * width, clientY: top + y * height };
  for (let step = 0; step < 5; step++) canvas.dispatchEvent(new WheelEvent("wheel", wheel));
  for (let step = 0; step < 25; step++) press(canvas, "ArrowRight");
  await settle();
  seen.beforeAndAfterTurning = [[x, y], middleOf(canvas, isViolet)];
}

visit(async (seen) => {
  const canvas = one("#scene");
  const tags = all("#scene-tags > *").map((tag) => tag.getBoundingClientRect());
  const covers = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  seen.tags = { shown: tags.length, covered: tags.filter((a) => tags.some((b) => covers(a, b))).length };
  seen.path = middleOf(canvas, isWhite);
  await tryControls(seen, canvas);
  await zoomAndTurn(seen, canvas);

  all(".shelf")[4].querySelector(".tile").click();
  all("#details button").at(-1).click();
  await settle();
  seen.located = { at: middleOf(canvas, isViolet), status: one("#scene-status").textContent };
  seen.sightings = { pictures: texts("#sightings figcaption"), listed: texts("#sightings li"), from: middleOf(canvas, isYellow) };

  for (const key of ["n", "Enter"]) press(canvas, key);
  seen.openedByKeys = one("#details").open && one("#scene-status").textContent;
});
