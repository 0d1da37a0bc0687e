// The decisions that can be made about the chosen word, its set and its concept.

/** Words that are to be moved together. */
const ticked = new Set();

const chosenEntry = () => (place.name === "concept" ? entryAt(place.terms) : undefined);
const describe = (entry) => `${languageName(entry)} ${spell(cellsOf(entry))}`;
const describeAll = (entries) => (entries.length === 1 ? describe(entries[0]) : count(entries.length, "word"));
const toMove = (entry) => (ticked.size ? [...ticked] : [entry]).filter(isDecidable);
const setsIn = (concept) => [...new Set(entriesOf(concept).map(setOf))].filter((set) => set >= 0);
const otherSets = (entry, entries) => setsIn(conceptOf(entry)).filter((set) => entries.some((each) => setOf(each) !== set));
const canConfirm = (set) => membersOf(set).some(awaitsReview);
const canWithdraw = (set) => decided.confirmed.has(set) && !decided.members.has(set);
const isWholeSet = (entries) => entries.every((entry) => setOf(entry) === setOf(entries[0])) && membersOf(setOf(entries[0])).length === entries.length;

function move(entries, to) {
  ticked.clear();
  const others = bystanders([...entries.map(setOf), to], entries).length;
  const also = others ? `, vouching for ${number(others)} more` : "";
  decide({ text: `Moved ${describeAll(entries)} to ${nameOfSet(to)}${also}`, at: entries[0], move: entries, to });
}

function join(entry, other) {
  const [from, to] = [setOf(entry), other].sort((a, b) => membersOf(a).length - membersOf(b).length);
  decide({ text: `Joined ${nameOfSet(from)} to ${nameOfSet(to)}`, at: entry, move: membersOf(from).filter(isDecidable), to });
}

function toggleConfirmed(entry) {
  const set = setOf(entry);
  if (canWithdraw(set)) decide({ text: `Withdrew the confirmation of ${nameOfSet(set)}`, at: entry, withdraw: [set] });
  else decide({ text: `Confirmed ${nameOfSet(set)}`, at: entry, confirm: [set] });
}

/** Only the sets that the filters leave in view. */
function confirmConcept() {
  const sets = place.name === "concept" ? place.view.shownSets().filter(canConfirm) : [];
  if (!sets.length) return;
  const at = chosenEntry() ?? entriesOf(conceptAt(place.terms)).find((entry) => setOf(entry) === sets[0]);
  decide({ text: `Confirmed ${count(sets.length, "set")} of ‘${conceptName(at)}’`, at, confirm: sets });
}

function toggleLoan(entry) {
  const loan = !isLoan(data.form[entry]);
  decide({ text: `Marked ${describe(entry)} as ${loan ? "a" : "no"} loan`, at: entry, loan });
}

function toggleTick(entry) {
  if (!ticked.delete(entry)) ticked.add(entry);
  render();
}

/** Goes to where the step was made, so that nothing changes unseen. */
function undo() {
  const step = journal.steps.at(-1);
  if (!step) return;
  changeJournal(dropLastStep);
  if (place.name !== "review") go(wordLink(step.at));
  announce(`Undone: ${step.text}`);
}

const WORD_ACTIONS = [
  {
    key: "m", help: "move the word to another set",
    label: () => (ticked.size ? `Move ${ticked.size}…` : "Move…"),
    applies: (entry) => otherSets(entry, toMove(entry)).length > 0,
    run(entry) {
      const entries = toMove(entry);
      chooseSet(`Move ${describeAll(entries)} to`, entries, entries, otherSets(entry, entries), (set) => move(entries, set));
    },
  },
  {
    key: "s", help: "move it to a new set", label: () => "New set",
    applies: (entry) => toMove(entry).length > 0 && !isWholeSet(toMove(entry)),
    run: (entry) => moveToNewSet(toMove(entry)),
  },
  {
    key: "x", help: "tick it, to move several words at once",
    applies: isDecidable, run: toggleTick,
  },
  {
    key: "J", help: "join its set with another", label: () => "Join sets…",
    applies: (entry) => isDecidable(entry) && setOf(entry) >= 0 && otherSets(entry, [entry]).length > 0,
    run: (entry) => chooseSet(`Join ${setName(entry)} with`, membersOf(setOf(entry)), [], otherSets(entry, [entry]), (set) => join(entry, set)),
  },
  {
    key: "c", help: "confirm its set, or withdraw that",
    label: (entry) => (canWithdraw(setOf(entry)) ? "Unconfirm set" : "Confirm set"),
    applies: (entry) => canConfirm(setOf(entry)) || canWithdraw(setOf(entry)), run: toggleConfirmed,
  },
  {
    key: "l", help: "mark it as a loan, or as none",
    label: (entry) => (isLoan(data.form[entry]) ? "No loan" : "Loan"),
    applies: () => true, run: toggleLoan,
  },
  {
    key: "w", help: "write a note on it",
    applies: () => true, run: () => document.getElementById("note").focus(),
  },
];

function actOnChosen(action) {
  const entry = chosenEntry();
  if (data.whyReadOnly) announce(data.whyReadOnly);
  else if (entry === undefined) announce("Choose a word first.");
  else if (action.applies(entry)) action.run(entry);
}

function keyButton(text, key, onclick, isEnabled = true) {
  return el("button", { onclick, disabled: !isEnabled, "aria-keyshortcuts": key, "data-key": key }, text);
}

/** Each letter is kept at once, so that a reload loses none. */
function noteField(entry) {
  let continues = false;
  function oninput({ target }) {
    const note = target.value.replace(/[\s\p{Cc}]+/gu, " ").trim();
    decide({ text: note ? `Noted on ${describe(entry)}: ${note}` : `Removed the note on ${describe(entry)}`, at: entry, note }, continues);
    continues = true;
  }
  const onblur = () => (continues = false);
  return el("textarea", { id: "note", rows: 2, placeholder: "Note (w)", "aria-label": "Note", oninput, onblur }, noteOn(data.form[entry]));
}

function wordActions(entry) {
  if (data.whyReadOnly) return el("p.soft", null, data.whyReadOnly);
  return [
    el("div.actions", null, WORD_ACTIONS.filter((action) => action.label).map((action) =>
      keyButton(action.label(entry), action.key, () => action.run(entry), action.applies(entry)))),
    !isDecidable(entry) && el("p.soft", null, "A corrections file has no place for this part of the form, so its set cannot be changed here."),
    noteField(entry),
  ];
}
