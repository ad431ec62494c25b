// The score of each number of classes, with the model's own marked.

function drawEvidence(pen, width, height, candidates) {
  const scores = candidates.map(({ score }) => score);
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  const [fewest, most] = [candidates[0].classes, candidates.at(-1).classes];
  const x = (classes) => 72 + ((classes - fewest) / (most - fewest || 1)) * (width - 108);
  const y = (score) => height - 52 - ((score - low) / (high - low || 1)) * (height - 84);

  pen.fillStyle = SOFT_INK;
  pen.fillText("classes", width / 2, height - 6);
  const counts = most - fewest <= 16 ? candidates.map(({ classes }) => classes) : ticks(fewest, most);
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

if (byId("candidates")) {
  const candidates = facts.candidates.filter(({ score }) => score !== null).sort((a, b) => a.classes - b.classes);
  if (candidates.length > 0) chart(byId("candidates"), (...frame) => drawEvidence(...frame, candidates));
}
