// Each object's topic mixture as a stacked bar: figure 6 of Endres et al.

if (byId("mixture-bars")) {
  const canvas = byId("mixture-bars");
  const mixed = objects.filter(({ mixture }) => mixture.length > 0);
  let row = [];
  chart(canvas, (pen, width, height) => {
    const length = Math.min(mixed.length, Math.floor(width));
    row = Array.from({ length }, (_, index) => mixed[Math.floor((index * mixed.length) / length)]);
    byId("mixture-sample").textContent = length < mixed.length ? `An even sample of ${count(length, facts.noun)}.` : "";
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
    markClasses(pen, row, step, tall + 6, tall + 24);
  });
  const objectAt = ({ offsetX }) => row[clamp(Math.floor((offsetX / canvas.clientWidth) * row.length), 0, row.length - 1)];
  explainOnHover(canvas, (event) => (row.length > 0 ? [summaryOf(objectAt(event)), sharesOf(objectAt(event))] : []));
  showKey(byId("mixture-key"), mixed.flatMap(({ mixture }) => mixture.map(([topic]) => topic)));
  canvas.onclick = (event) => row.length > 0 && showDetails(objectAt(event));
}


