// The labels as a CSV file, and the command that takes it.

/** What makes a spreadsheet take a cell for a formula. */
const FORMULA = /^ *[=+\-@\t\r]/;

/** A CSV cell that stays text, by having `guard` put before what would be a formula. */
function cellOf(text, guard) {
  const safe = FORMULA.test(text) ? guard + text : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function tableOf(labels) {
  const rows = [...labels].map(([key, label]) => {
    const [, segment, file] = key.match(/^(\d+) (.*)$/s);
    return `${cellOf(file, "./")},${segment},${cellOf(label, "'")}\r\n`;
  });
  const table = `file,segment,label\r\n${rows.join("")}`;
  // Without the mark, Excel takes UTF-8 for the system's code page.
  return /[^\0-\x7f]/.test(table) ? `\ufeff${table}` : table;
}

function saveLabels() {
  work.saved = allLabels();
  const href = URL.createObjectURL(new Blob([tableOf(work.saved)], { type: "text/csv" }));
  Object.assign(element("a"), { href, download: "labels.csv" }).click();
  keep();
}

function showProgress() {
  const [labels, unsaved, nameless] = [allLabels(), unsavedLabels().length, namelessTargets()];
  const kinds = new Set(labels.values()).size;
  const status = [
    labels.size > 0 ? `${count(labels.size, "label")} with ${count(kinds, "name")}.` : "No labels yet.",
    unsaved > 0 && `${count(unsaved, "change")} not saved to a file.`,
    ...nameless.map((id) => `Class ${id} has no name, so it is saved as “${labelFor(id)}”.`),
    !work.kept && "This browser does not let the page keep them, so save them before you leave.",
  ];
  byId("label-status").textContent = status.filter(Boolean).join(" ");
  byId("save").disabled = labels.size === 0;
  byId("discard").disabled = work.answers.size + work.names.size === 0;
  byId("unsaved").textContent = unsaved > 0 ? ` (${figure(unsaved)})` : "";
  byId("known-labels").replaceChildren(...knownLabels().map((label) => new Option(label)));
}

if (byId("save")) {
  byId("save").onclick = saveLabels;
  byId("discard").onclick = () => confirm("Discard the labels and names given in this page?") && discardWork();
  byId("command").textContent = labeling.command;
  byId("copy").onclick = () => {
    getSelection().selectAllChildren(byId("command"));
    // If the browser refuses, the command stays selected to be copied by hand.
    navigator.clipboard?.writeText(labeling.command).catch(() => {});
  };
  when("labels", showProgress);
  showProgress();
  addEventListener("beforeunload", (event) => {
    // A name that is still being typed counts.
    document.activeElement.blur();
    if (!work.kept && unsavedLabels().length > 0) event.preventDefault();
  });
}

