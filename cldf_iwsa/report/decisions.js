// What the expert has decided: a list of steps, kept in the browser, and the sets that follow from it.
// A step has `text` and `at`, an entry, and one of `move` with `to`, `confirm`, `withdraw`, `loan` and `note`.

// Steps hold positions, so they belong to exactly these words and sets.
const STORAGE_KEY = `cldf_iwsa decisions ${data.fingerprint}`;
const journal = { steps: [], savedSteps: 0, savedAs: "" };
const storage = { text: null, works: true };
const decided = { version: 0 };

const setOf = (entry) => decided.moved.get(entry) ?? data.set[entry];
const membersOf = (set) => decided.members.get(set) ?? setMembers()[set] ?? [];
const nameOfSet = (set) => (set < 0 ? "unjudged" : data.sets[set] ?? `new set ${set - data.sets.length + 1}`);
const isMoved = (entry) => decided.moved.has(entry);
const isLoan = (form) => decided.loans.get(form) ?? data.loan[form] > 0;
const noteOn = (form) => decided.notes.get(form) ?? data.formNotes[form] ?? "";
const isDecidable = (entry) => data.unit[entry] >= 0;
/** As in a merge, a set that gained or lost a word counts as the expert's, like one that was confirmed. */
const isVouched = (set) => decided.members.has(set) || decided.confirmed.has(set);
const awaitsReview = (entry) => isAutomatic(entry) && isDecidable(entry) && !isVouched(setOf(entry));
const isUnsaved = () => journal.steps.length > 0 && journal.steps.length !== journal.savedSteps;

function replay() {
  const moved = new Map(), confirmed = new Set(), loans = new Map(), notes = new Map(), members = new Map();
  let nextSet = data.sets.length;
  const differing = (map, key, value, before) => (value === before ? map.delete(key) : map.set(key, value));
  for (const step of journal.steps) {
    const form = data.form[step.at];
    for (const entry of step.move ?? []) differing(moved, entry, step.to, data.set[entry]);
    for (const set of step.confirm ?? []) confirmed.add(set);
    for (const set of step.withdraw ?? []) confirmed.delete(set);
    if ("to" in step) nextSet = Math.max(nextSet, step.to + 1);
    if ("loan" in step) differing(loans, form, step.loan, data.loan[form] > 0);
    if ("note" in step) differing(notes, form, step.note, data.formNotes[form] ?? "");
  }
  for (const [entry, to] of moved) {
    for (const set of [data.set[entry], to]) {
      if (set >= 0 && !members.has(set)) members.set(set, (setMembers()[set] ?? []).filter((each) => !moved.has(each)));
    }
    members.get(to).push(entry);
  }
  Object.assign(decided, { moved, confirmed, loans, notes, members, nextSet, version: decided.version + 1 });
  const vouched = [...members.keys(), ...confirmed].flatMap(membersOf);
  const marked = [...loans.keys(), ...notes.keys()];
  decided.concepts = new Set([...vouched.map(conceptOf), ...marked.map((form) => data.concept[form])]);
}

/** Takes up what is stored, which another tab may have changed. Says whether that was new. */
function restore() {
  try {
    const text = localStorage.getItem(STORAGE_KEY);
    if (text === null || text === storage.text) return false;
    Object.assign(journal, JSON.parse((storage.text = text)));
  } catch {
    return (storage.works = false);
  }
  replay();
  return true;
}

function changeJournal(change) {
  restore();
  change();
  try {
    const text = JSON.stringify(journal);
    localStorage.setItem(STORAGE_KEY, text);
    Object.assign(storage, { text, works: true });
  } catch {
    storage.works = false;
  }
  replay();
  render();
}

function dropLastStep() {
  if (journal.savedSteps === journal.steps.length) journal.savedSteps = -1;
  journal.steps.pop();
}

/** A step that `continues` the last one takes its place, as each letter of a note does. */
function decide(step, continues = false) {
  changeJournal(() => {
    const last = journal.steps.at(-1);
    if (continues && last?.at === step.at && "note" in last) dropLastStep();
    journal.steps.push(step);
  });
}

replay();
restore();
