// A visit that reads every part of a report.

function look(seen) {
  seen.title = texts("h1")[0];
  seen.elements = all("*").length;
  seen.images = all(".tile img").filter(isShown).length;
  seen.painted = all("canvas[id]").filter(isShown).map(({ id }) => id);
  seen.shelves = texts(".shelf h3");
  seen.notes = all(".shelf").map((shelf) => texts(".note p", shelf));
  seen.tiles = all(".shelf").map((shelf) => all(".tile > :is(img, canvas)", shelf).filter(isShown).length);
  seen.emptyClasses = texts("#empty-classes")[0];
  seen.scores = texts("#accuracy, #nmi, #purity");
  seen.confusion = all("#confusion tr").map((row) => texts("th, td", row));
  seen.scenes = texts("#scene-choice option");
  seen.key = texts("#tree-key span");
  seen.tips = Object.fromEntries(all("canvas[id]").map((canvas) => [canvas.id, tipAt(canvas, 60, 60)]));
  seen.tips.confusion = all("#confusion .right").map((cell) => tipAt(cell, 2, 2))[0];
}

function pickInScene(seen, canvas) {
  const colorful = pixels(canvas).findIndex((red, at) => at % 4 === 0 && red > 180) / 4;
  seen.picked = tipAt(canvas, colorful % canvas.width, Math.floor(colorful / canvas.width));
  for (let step = 0; step < 6; step++) one("#scene-next").click();
}

function useGallery(seen, search) {
  all(".tile").slice(0, 6).forEach((tile) => tile.click());
  const dialog = one("#details");
  seen.details = dialog.textContent;
  seen.openAfterClicks = [2, 1].map((detail) => {
    for (const name of ["mousedown", "click"]) dialog.dispatchEvent(new MouseEvent(name, { detail }));
    return dialog.open;
  });

  const before = all(".tile").length;
  one(".more:not([hidden])")?.click();
  seen.addedByMore = all(".tile").length - before;

  seen.found = ["CHAIR", "class 3"].map((wanted) => {
    type(search, wanted);
    return { tiles: all(".tile").length, notes: texts(".shelf:first-child .note p") };
  });
}

visit(async (seen) => {
  look(seen);
  if (one("#scene-next")) pickInScene(seen, one("#scene"));
  if (one("#search")) useGallery(seen, one("#search"));
});
