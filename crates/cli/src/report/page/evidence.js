// The score of each number of classes, with the model's own marked, and the table against the truth.

function columnOf(classes, candidates, width) {
  const [fewest, most] = [candidates[0].classes, candidates.at(-1).classes];
  return 72 + ((classes - fewest) / (most - fewest || 1)) * (width - 108);
}

function drawEvidence(pen, width, height, candidates) {
  const scores = candidates.map(({ score }) => score);
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  const [fewest, most] = [candidates[0].classes, candidates.at(-1).classes];
  const x = (classes) => columnOf(classes, candidates, width);
  const y = (score) => height - 52 - ((score - low) / (high - low || 1)) * (height - 84);

  pen.fillStyle = SOFT_INK;
  pen.fillText("classes", width / 2, height - 6);
  const counts = most - fewest <= width / 40 ? candidates.map(({ classes }) => classes) : ticks(fewest, most);
  for (const classes of counts) pen.fillText(classes, x(classes), height - 28);
  for (const tick of ticks(low, high)) {
    stroke(pen, RULE, [[56, y(tick)], [width, y(tick)]]);
    pen.fillText(tick, 26, y(tick), 52);
  }
  stroke(pen, SOFT_INK, candidates.map(({ classes, score }) => [x(classes), y(score)]), 1.5);
  for (const { classes, score } of candidates) {
    const used = classes === facts.classes.length;
    pen.fillStyle = used ? "#2563c9" : SOFT_INK;
    pen.beginPath();
    pen.arc(x(classes), y(score), used ? 6 : 2.5, 0, 2 * Math.PI);
    pen.fill();
    if (used) pen.fillText(`${classes} used`, x(classes), y(score) - 17);
  }
}

function showEvidence(canvas, candidates) {
  chart(canvas, (...frame) => drawEvidence(...frame, candidates));
  explainOnHover(canvas, ({ offsetX }) => {
    const gap = ({ classes }) => Math.abs(columnOf(classes, candidates, canvas.clientWidth) - offsetX);
    const { classes, score } = candidates.reduce((nearest, other) => (gap(other) < gap(nearest) ? other : nearest));
    return [element("h3", `${classes} ${classes === 1 ? "class" : "classes"}: score ${rounded(score)}`)];
  });
}

function showConfusion(table) {
  const headings = [...table.querySelectorAll("[data-class]")];
  const name = () => headings.forEach((node) => (node.textContent = titleOf(JSON.parse(node.dataset.class))));
  name();
  when("names", name);
  explainOnHover(table, ({ target }) => {
    const row = target.closest("td")?.parentElement;
    if (!(row?.rowIndex > 0)) return [];
    const [label, total, column] = [row.cells[0], row.lastElementChild, table.rows[0].cells[target.cellIndex]];
    const text = `${target.textContent || 0} of the ${total.textContent} “${label.textContent}”`;
    return [element("h3", `${text} in ${column.textContent}`)];
  });
}

const candidates = facts.candidates.filter(({ score }) => score !== null).sort((a, b) => a.classes - b.classes);
if (byId("candidates") && candidates.length > 0) showEvidence(byId("candidates"), candidates);
if (byId("confusion")) showConfusion(byId("confusion"));
