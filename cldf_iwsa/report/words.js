// How a word is named, linked and drawn.

const conceptLink = (concept) => address("concept", { id: data.conceptIds[concept] });
const firstSegment = (entry) => (positionsIn(entry)[0] ?? data.formStarts[data.form[entry]]) - data.formStarts[data.form[entry]];

/** A morpheme is known by the segment it starts at. A form that is in several sets also names the set. */
function wordTerms(entry) {
  const form = data.form[entry], segment = firstSegment(entry);
  const isFirst = !data.hasTwins || entriesOfForm(form).find((other) => firstSegment(other) === segment) === entry;
  return { id: data.conceptIds[data.concept[form]], word: data.formIds[form], segment: segment || "", set: isFirst ? "" : data.sets[data.set[entry]] };
}

const wordLink = (entry) => address("concept", wordTerms(entry));

/** The entry that `wordTerms` gave these terms for, if the report has it. */
function entryAt({ id, word, segment = 0, set }) {
  const concept = data.conceptIds.indexOf(id);
  const own = concept < 0 ? [] : entriesOf(concept).filter((entry) => data.formIds[data.form[entry]] === word);
  const there = own.filter((entry) => firstSegment(entry) === +segment);
  return there.find((entry) => data.sets[data.set[entry]] === set) ?? there[0] ?? own[0];
}

const languageName = (entry) => data.languages[languageOf(entry)];
const conceptName = (entry) => data.concepts[conceptOf(entry)];
const setName = (entry) => nameOfSet(setOf(entry));
const plainWord = (entry) => el("span.ipa", null, spell(cellsOf(entry)));
const namedWord = (entry) => [plainWord(entry), " ", soft(languageName(entry))];
const spelling = (form) => data.values[form] || data.written[form];
const confidenceMeter = (entry) => meter(data.confidence[entry] / 10);

function someWords(entries, most = 3) {
  return [parted(entries.slice(0, most).map(namedWord)), entries.length > most && [" ", el("span.others", null, `and ${entries.length - most} more`)]];
}

function tags(entry) {
  const form = data.form[entry];
  return [
    isMoved(entry) ? tag("moved", "decided", `from ${nameOfSet(data.set[entry])}`) : data.doubt[entry] > 0 && tag("doubtful", "doubt"),
    disputed().has(entry) && tag("≠ experts", "doubt"),
    isLoan(form) && tag("loan"),
    isShared(form) && tag("shared", "plain", "with another family, in an unknown direction"),
    noteOn(form) && tag("note", "plain", noteOn(form)),
  ];
}

function swatch(text, soundClass, weight, title = false) {
  const style = `--colour:${data.classes[soundClass][1]};--weight:${weight.toFixed(2)}`;
  return el("span.sound", { style, title }, text);
}

function sound(position) {
  if (position < 0) return el("span.sound.gap", null, { [OPENS]: "(", [CLOSES]: ")" }[position] ?? "–");
  const soundClass = data.classOfType[data.segments[position]], information = data.information[position];
  const [faint, full] = data.shading;
  const weight = information < 0 ? 0.3 : Math.min(1, Math.max(0, (information - faint) / (full - faint)));
  const title = data.classes[soundClass][0] + (information < 0 ? "" : `; ${(information / 10).toFixed(1)} nats`);
  return swatch(textAt(position), soundClass, weight, title);
}

const colouredWord = (entry) => el("span.word", null, positionsIn(entry).map(sound));

/** The columns in which one of these rows of an alignment has a sound or a bracket. */
function usedColumns(rows) {
  const width = rows.reduce((most, cells) => Math.max(most, cells.length), 0);
  return range(0, width).filter((column) => rows.some((cells) => (cells[column] ?? -1) !== -1));
}

function alignedSounds(cells, columns) {
  const isAside = bracketed(cells);
  return columns.map((column) => {
    const node = sound(cells[column] ?? -1);
    if (isAside[column]) Object.assign(node, { title: "bracketed as not alignable, and not counted" }).classList.add("aside");
    return node;
  });
}

function legend() {
  return el("div.legend", null,
    data.classes.map(([name], index) => swatch(name, index, 1)),
    el("span", null, soft("information:"), ["low", "mid", "high"].map((name, step) => swatch(name, 2, step / 2))));
}
