// The corrections file. Python wrote its rows; only the cells that were decided are filled in here.

/** Each column of the export to EDICTOR, with a cell for every form. */
const exportedColumns = once(() => unpacked("rows").json());

/** A spreadsheet must not take it for a formula, nor a reader of TSV lose its quotation marks. */
function noteCell(note) {
  const text = data.formulaStarts.includes(note[0]) ? `'${note}` : note;
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

function correctedCells(form, entries, exported, lastNumber) {
  const numbers = exported[data.setsHeader].split(" "), confirmed = new Set();
  for (const entry of entries.filter((each) => isDecidable(each) && isVouched(setOf(each)))) {
    const set = setOf(entry);
    confirmed.add((numbers[data.unit[entry]] = data.setNumber[set] ?? lastNumber + set - data.sets.length + 1));
  }
  return {
    ...exported,
    [data.setsHeader]: numbers.join(" "),
    CONFIRMED: confirmed.size === numbers.length ? "yes" : [...confirmed].join(" "),
    ...(decided.loans.has(form) && { LOAN: +isLoan(form) }),
    ...(decided.notes.has(form) && { NOTE: noteCell(noteOn(form)) }),
  };
}

function correctionsText(columns) {
  const header = Object.keys(columns), lastNumber = data.setNumber.reduce((a, b) => Math.max(a, b), 0);
  const entries = [...decided.concepts].sort((a, b) => a - b).flatMap(entriesOf);
  const rows = [...Map.groupBy(entries, (entry) => data.form[entry])].map(([form, own]) => {
    const cells = correctedCells(form, own, Object.fromEntries(header.map((name) => [name, columns[name][form]])), lastNumber);
    return header.map((name) => cells[name]);
  });
  return [header, ...rows].map((cells) => `${cells.join("\t")}\n`).join("");
}

/** A browser would call a second file of one name `… (1)`, and the command would then merge the first. */
function newFileName() {
  const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000);
  const time = local.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${data.commands.stem}-corrections-${time}-${journal.steps.length}.tsv`;
}

async function save() {
  if (!decided.concepts.size) return announce("There are no corrections to save.");
  const columns = await exportedColumns();
  changeJournal(() => {
    const href = URL.createObjectURL(new Blob([correctionsText(columns)], { type: "text/tab-separated-values" }));
    Object.assign(journal, { savedSteps: journal.steps.length, savedAs: newFileName() });
    el("a", { href, download: journal.savedAs }).click();
  });
  showDialog("saved", "Corrections saved", nextSteps());
}

const newJudgements = () => [...decided.concepts].flatMap(entriesOf).filter((entry) => isDecidable(entry) && !isExpert(entry) && isVouched(setOf(entry))).length;

function nextSteps() {
  const { merge, extend, namesDataset } = data.commands, hasJudgements = decided.members.size + decided.confirmed.size > 0;
  const commands = el("pre", null, [merge.join(` ${journal.savedAs} `), ...(hasJudgements ? extend : [])].join("\n"));
  return [
    el("p", null, "Among your downloads is ", el("b", null, journal.savedAs), ". It holds all your decisions so far, ",
      `with ${count(newJudgements(), "new expert judgement")}. `,
      "Put it in the folder where this report was made, or send it to whoever made it. Then:"),
    commands,
    !namesDataset && el("p.soft", null, "DATASET is the one that this report shows."),
    hasJudgements && el("p.soft", null, "The second command judges the other words again, and keeps to your judgements, and to any earlier ones of experts."),
    el("p", null, el("button", { onclick: () => getSelection().selectAllChildren(commands) }, "Select the commands")),
  ];
}
