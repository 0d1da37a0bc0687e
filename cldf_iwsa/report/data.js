// The dataset, as `payload.py` packs it. An entry is a judgement, or a word that has none.

const ARRAYS = { int8: Int8Array, int16: Int16Array, int32: Int32Array };
const AUTOMATIC = 0, EXPERT = 1, UNJUDGED = 2;
const OPENS = -2, CLOSES = -3; // the brackets that experts put round what cannot be aligned

function unpacked(id) {
  const binary = atob(document.getElementById(id).textContent), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")));
}

const [data, buffer] = await Promise.all([unpacked("data").json(), unpacked("arrays").arrayBuffer()]);
let offset = 0;
for (const [name, [type, length]] of Object.entries(data.arrays)) {
  data[name] = new ARRAYS[type](buffer, offset, length);
  offset += data[name].byteLength;
}

const range = (start, stop) => Array.from({ length: stop - start }, (_, i) => start + i);
function once(make) {
  let made;
  return () => (made ??= make());
}

const allEntries = once(() => range(0, data.form.length));
const conceptOf = (entry) => data.concept[data.form[entry]];
const languageOf = (entry) => data.language[data.form[entry]];
const entriesOf = (concept) => range(data.conceptStarts[concept], data.conceptStarts[concept + 1]);
const entriesOfForm = (form) => entriesOf(data.concept[form]).filter((entry) => data.form[entry] === form);
const isAutomatic = (entry) => data.status[entry] === AUTOMATIC;
const isExpert = (entry) => data.status[entry] === EXPERT;
const shareOf = (a, b) => data.shared[a * data.languages.length + b];
const sibling = (entry, place) => data.conceptStarts[conceptOf(entry)] + place;
const textAt = (position) => data.segmentTypes[data.segments[position]];
const soundAt = (position) => (position < 0 ? 0 : data.soundOfType[data.segments[position]]);
const positionsOf = (form) => range(data.formStarts[form], data.formStarts[form + 1]);
const spell = (positions) => positions.filter((p) => p >= 0).map(textAt).join("");

/** For each column of an entry's alignment, a position in `segments`, or a negative sign such as -1 for a gap. */
function cellsOf(entry) {
  const start = data.formStarts[data.form[entry]];
  const cells = data.cells.subarray(data.cellStarts[entry], data.cellStarts[entry + 1]);
  return Array.from(cells, (cell) => (cell < 0 ? cell : start + cell));
}

const positionsIn = (entry) => cellsOf(entry).filter((position) => position >= 0);

/** For each of these cells, whether it is a bracket or lies between two. */
function bracketed(cells) {
  let depth = 0;
  return cells.map((cell) => (depth += (cell === OPENS) - (cell === CLOSES)) > 0 || cell === CLOSES);
}

/** As the dataset has them. `membersOf` knows of decisions too. */
const setMembers = once(() => {
  const members = data.sets.map(() => []);
  data.set.forEach((set, entry) => set >= 0 && members[set].push(entry));
  return members;
});

const disputed = once(() => Map.groupBy(
  data.disagreements.flatMap((each) => each.few.map((entry) => ({ entry, ...each }))),
  (each) => each.entry,
));
