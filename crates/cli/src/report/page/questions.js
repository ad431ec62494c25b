// The objects most worth labelling, one after another.

const MAX_SUGGESTIONS = 12;

const questions = labeling.questions.map((place) => objects[place]);

/** The known labels that begin with `typed`. Those of the object's own class come first. */
function suggestionsFor(object, typed) {
  const nearby = commonest(membersOf.get(object.class).map(labelOf), (label) => label).map(([label]) => label);
  const all = new Set([nameOfClass(object.class), ...nearby, ...knownLabels()].filter(Boolean));
  return [...all].filter((label) => label.toLowerCase().startsWith(typed.toLowerCase())).slice(0, MAX_SUGGESTIONS);
}

class Questionnaire {
  constructor(field) {
    this.field = field;
    if (byId("question-scene")) {
      this.scenery = new Scenery(byId("question-scene"));
      steer(this.scenery.canvas, () => this.scenery.viewer ?? new Viewer(this.scenery.canvas, []));
    }
    const open = questions.findIndex((object) => !labelOf(object));
    this.ask(open < 0 ? questions.length - 1 : open);
  }

  ask(place) {
    this.place = clamp(place, 0, questions.length - 1);
    const object = questions[this.place];
    byId("question-picture").replaceChildren(largePictureOf(object));
    byId("question-number").textContent = `Question ${this.place + 1} of ${questions.length}`;
    const extent = extentOf(object) && `, extent ${extentOf(object)}`;
    byId("question-object").textContent = `${nameOf(object)}${extent ?? ""}`;
    byId("question-back").disabled = this.place === 0;
    if (this.scenery) {
      this.scenery.canvas.style.visibility = object.scene === undefined ? "hidden" : "";
      if (object.scene !== undefined) this.scenery.locate(object);
    }
    this.field.value = labelOf(object);
    if (document.activeElement === this.field) this.field.select();
    this.suggest("");
  }

  suggest(typed) {
    Object.assign(this, { suggestions: suggestionsFor(questions[this.place], typed), chosen: -1 });
    const choose = (label) => {
      this.field.value = label;
      this.submit(1);
    };
    const offer = (label) => Object.assign(button("button", label, () => choose(label)), { type: "button", tabIndex: -1 });
    byId("suggestions").replaceChildren(...this.suggestions.map(offer));
  }

  /** Fills the field with the next or the previous suggestion. */
  cycle(by) {
    const { length } = this.suggestions;
    if (length === 0) return;
    this.chosen = (Math.max(this.chosen, Math.min(-by, 0)) + by + length) % length;
    this.field.value = this.suggestions[this.chosen];
    [...byId("suggestions").children].forEach((node, at) => node.classList.toggle("chosen", at === this.chosen));
  }

  /** Takes what is in the field as the answer, and goes this many questions on. */
  submit(by) {
    const [object, label] = [questions[this.place], typedLabel(this.field)];
    if (label === null) return;
    if (label !== labelOf(object)) answer(object, label);
    const last = this.place + by === questions.length;
    this.ask(this.place + by);
    if (last) byId("question-number").textContent += ". That was the last.";
  }
}

if (byId("answer")) {
  const field = byId("answer");
  const questionnaire = new Questionnaire(field);
  field.form.onsubmit = (event) => {
    event.preventDefault();
    questionnaire.submit(1);
  };
  field.oninput = () => questionnaire.suggest(field.value.trim());
  field.onkeydown = (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (isShortcut(event) || event.isComposing || !(by || (event.key === "Enter" && event.shiftKey))) return;
    event.preventDefault();
    if (by) questionnaire.cycle(by);
    else questionnaire.submit(-1);
  };
  byId("question-back").onclick = () => questionnaire.submit(-1);
  // The object asked about may be labelled elsewhere in the page.
  when("labels", () => !field.form.contains(document.activeElement) && questionnaire.ask(questionnaire.place));
}

