// The user's labels and class names, which the browser keeps between visits.

/** Naming a class labels this many of its most typical objects. The next run brings the rest along. */
const EXEMPLARS = 5;

const labeling = load("labeling");
/** Where the browser keeps the work on this report, and what any report of these objects left unsaved. */
const WORK_KEY = `objdisc ${labeling.subject} ${labeling.result}`;
const UNSAVED_KEY = `objdisc ${labeling.subject}`;

const keyOf = ({ file, segment }) => `${segment ?? 0} ${file}`;
const given = new Map(labeling.given.map(([file, segment, label]) => [keyOf({ file: files[file], segment }), label]));
/** A label names a file, which an object from an earlier run of a map does not have. */
const canBeLabeled = ({ file }) => file !== "";
const membersOf = grouped(objects, (object) => object.class);

const work = {
  /** By an object's key: a label, the number of the class that it was moved to, or "" if its label was taken away. */
  answers: new Map(),
  /** By a class's number. */
  names: new Map(),
  /** The labels by key when they were last saved to a file. */
  saved: given,
  /** False once the browser has refused to keep them. */
  kept: true,
};

const nameOfClass = (id) => work.names.get(id) ?? classOf(id).name;
const answerOf = (key) => work.answers.get(key) ?? given.get(key) ?? "";
const labelFor = (answer) => (typeof answer === "string" ? answer : (nameOfClass(answer) ?? `class ${answer}`));
const labelOf = (object) => labelFor(answerOf(keyOf(object)));

function titleOf(id) {
  if (id === null) return "Unknown";
  return nameOfClass(id) === null ? `Class ${id}` : `${id} · ${nameOfClass(id)}`;
}

/** The number of the class that an object is now in, or its label if no class has that name. */
function homeOf(object) {
  const answer = answerOf(keyOf(object));
  if (typeof answer === "number") return answer;
  if (answer === "" || answer === nameOfClass(object.class)) return object.class;
  return facts.classes.find(({ id }) => nameOfClass(id) === answer)?.id ?? answer;
}

/** The classes that objects were moved to, and that have no name. */
const namelessTargets = () => [...new Set(work.answers.values())].filter((it) => classes.has(it) && !nameOfClass(it));

/** Every label by its object's key: the given ones, the answers, and those that stand for a class's name. */
function allLabels() {
  const keys = [...given.keys(), ...work.answers.keys()];
  const labels = new Map(keys.map((key) => [key, labelFor(answerOf(key))]).filter(([, label]) => label));
  for (const id of [...work.names.keys(), ...namelessTargets()]) {
    const members = (membersOf.get(id) ?? []).filter(canBeLabeled);
    const free = members.map(keyOf).filter((key) => !labels.has(key) && !work.answers.has(key));
    for (const key of free.slice(0, EXEMPLARS)) labels.set(key, labelFor(id));
  }
  return labels;
}

/** The keys whose label is not as it was last saved, each with its label or "". */
function unsavedLabels() {
  const labels = allLabels();
  const keys = [...new Set([...labels.keys(), ...work.saved.keys()])];
  return keys.filter((key) => labels.get(key) !== work.saved.get(key)).map((key) => [key, labels.get(key) ?? ""]);
}

/** The labels and names in use, the commonest first. */
function knownLabels() {
  const names = facts.classes.map(({ id }) => nameOfClass(id)).filter(Boolean);
  return commonest([...allLabels().values(), ...names], (label) => label).map(([label]) => label);
}

/** The label typed into a field, or `null` if it cannot be one, which the field then says. */
function typedLabel(field) {
  const label = field.value.replace(/\p{Cc}/gu, " ").trim();
  const refused = label.toLowerCase() === "unknown";
  field.setCustomValidity(refused ? "That is what objects of no class are called. Choose another name." : "");
  field.addEventListener("input", () => field.setCustomValidity(""), { once: true });
  return field.reportValidity() ? label : null;
}

/** Gives an object a label, or a class by its number. "Car" joins an earlier "car". */
function answer(object, value) {
  const same = (label) => typeof value === "string" && label.toLowerCase() === value.toLowerCase();
  work.answers.delete(keyOf(object));
  const settled = knownLabels().find(same) ?? value;
  if (settled !== answerOf(keyOf(object))) work.answers.set(keyOf(object), settled);
  keep();
}

/** An empty name brings back the model's. Labels follow the name, unless another class has the old one too. */
function nameClass(id, name) {
  const old = nameOfClass(id);
  if (name === "" || name === classOf(id).name) work.names.delete(id);
  else work.names.set(id, name);
  if (old !== null && nameOfClass(id) !== null && !facts.classes.some((other) => nameOfClass(other.id) === old)) {
    const keys = [...given.keys(), ...work.answers.keys()].filter((key) => answerOf(key) === old);
    for (const key of keys) work.answers.set(key, nameOfClass(id));
  }
  keep();
  announce("names");
}

function discardWork() {
  Object.assign(work, { answers: new Map(), names: new Map(), saved: given });
  keep();
  announce("names");
}

function keep() {
  const [answers, names] = [[...work.answers], [...work.names]];
  const saved = work.saved === given ? null : [...work.saved];
  try {
    localStorage.setItem(WORK_KEY, JSON.stringify({ answers, names, saved }));
    localStorage.setItem(UNSAVED_KEY, JSON.stringify(unsavedLabels()));
  } catch {
    work.kept = false;
  }
  announce("labels");
}

/** Takes up earlier work on this report, or else the labels that another run's report never saved. */
function restore() {
  try {
    const stored = (key) => JSON.parse(localStorage.getItem(key));
    const { answers, names, saved } = stored(WORK_KEY) ?? { answers: stored(UNSAVED_KEY) };
    Object.assign(work, { answers: new Map(answers), names: new Map(names), saved: saved ? new Map(saved) : given });
  } catch {
    work.kept = false;
  }
}

restore();
// The same report may be open in another tab.
addEventListener("storage", ({ key }) => {
  if (key !== WORK_KEY) return;
  restore();
  announce("labels");
  announce("names");
});

