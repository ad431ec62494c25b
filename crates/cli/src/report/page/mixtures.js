// Each object's topic mixture as a stacked bar: figure 6 of Endres et al.

/** Marks the runs of one class along a row of objects with its colour, and its name if that fits. */
function labelClasses(pen, row, step, top) {
  let start = 0;
  for (const [id, own] of grouped(row, (object) => object.class)) {
    const width = own.length * step;
    pen.fillStyle = colorOf(id);
    pen.fillRect(start, top, Math.max(width - 2, width / 2), 6);
    pen.fillStyle = SOFT_INK;
    const { name } = classOf(id);
    if (pen.measureText(name).width < width - 4) pen.fillText(name, start + width / 2, top + 18);
    start += width;
  }
}

if (byId("mixture-bars")) {
  const canvas = byId("mixture-bars");
  const mixed = objects.filter(({ mixture }) => mixture.length > 0);
  let row = [];
  chart(canvas, (pen, width, height) => {
    const length = Math.min(mixed.length, Math.floor(width));
    row = Array.from({ length }, (_, index) => mixed[Math.floor((index * mixed.length) / length)]);
    byId("mixture-sample").textContent = length < mixed.length ? `An even sample of ${count(length, "object")}.` : "";
    const [step, tall] = [width / length, height - 32];
    row.forEach(({ mixture }, index) => {
      const left = Math.round(index * step);
      const wide = Math.round((index + 1) * step) - left - (step >= 5 ? 1 : 0);
      pen.fillStyle = RULE;
      pen.fillRect(left, 0, wide, tall);
      let top = tall;
      for (const [topic, share] of mixture) {
        pen.fillStyle = colorOf(topic);
        pen.fillRect(left, top, wide, (-tall * share) / 100);
        top -= (tall * share) / 100;
      }
    });
    labelClasses(pen, row, step, tall + 6);
  });
  const objectAt = ({ offsetX }) => row[clamp(Math.floor((offsetX / canvas.clientWidth) * row.length), 0, row.length - 1)];
  explainOnHover(canvas, (event) => (row.length > 0 ? [summaryOf(objectAt(event))] : []));
  canvas.onclick = (event) => row.length > 0 && showDetails(objectAt(event));
}

