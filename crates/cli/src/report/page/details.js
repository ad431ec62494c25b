// The dialog with one object's details, where it can be labelled or moved to another class.

const dialog = byId("details");

const factRow = (name, value) => value && element("tr", element("th", name), element("td", value));

/** Rows with a choice of class and a field for a label, which are two ways to give one answer. */
function answerRows(object) {
  const choice = Object.assign(element("select"), { id: "details-class", ariaLabel: "Move to class" });
  choice.append(new Option("Choose…", ""), ...facts.classes.map(({ id }) => new Option(titleOf(id), id)));
  const field = Object.assign(element("input"), { id: "details-label", ariaLabel: "Your label", autocomplete: "off" });
  field.setAttribute("list", "known-labels");
  const show = () => {
    field.value = labelOf(object);
    choice.value = field.value && classes.has(homeOf(object)) ? homeOf(object) : "";
  };
  const give = (value) => {
    if (value === null) return;
    answer(object, value);
    show();
  };
  choice.onchange = () => give(choice.value && Number(choice.value));
  field.onchange = () => give(typedLabel(field));
  show();
  return [factRow("move to class", choice), factRow("your label", field)];
}

function showDetails(object) {
  const locate = () => {
    dialog.close();
    announce("locate", object);
  };
  const text = element(
    "div",
    element("h2", swatch(object.class), titleOf(object.class)),
    element(
      "table.facts",
      factRow("instance", object.instance && `${object.instance.number}, seen ${count(object.instance.seen, "time")}`),
      factRow("file", object.file),
      factRow("segment", object.segment?.toString()),
      factRow("confidence", object.class !== null && `${object.confidence}%${object.doubtful ? " (doubtful)" : ""}`),
      factRow("true label", object.truth),
      factRow("extent as seen", extentOf(object)),
      ...(canBeLabeled(object) ? answerRows(object) : []),
    ),
    mixtureOf(object),
    sharesOf(object),
    element(
      "div.actions",
      button("button", "Close", () => dialog.close()),
      object.scene !== undefined && button("button", map ? "Show on the map" : "Show its scene", locate),
    ),
  );
  dialog.replaceChildren(element("div", largePictureOf(object), text));
  hideTip();
  dialog.pressed = null;
  dialog.showModal();
}

// The second half of the double click that opened the dialog lands on it, and must do nothing there.
dialog.onmousedown = (event) => {
  if (event.detail > 1 && !dialog.pressed) event.preventDefault();
  else dialog.pressed = event.target;
};
dialog.addEventListener("click", (event) => event.detail > 1 && !dialog.pressed && event.stopPropagation(), true);
dialog.onclick = ({ target }) => target === dialog && dialog.pressed === dialog && dialog.close();

