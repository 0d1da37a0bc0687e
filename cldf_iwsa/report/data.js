// The dataset, as `payload.py` packs it. An entry is a judgement, or a word that has none.
"use strict";

const ARRAYS = { int8: Int8Array, int16: Int16Array, int32: Int32Array };
const AUTOMATIC = 0, EXPERT = 1, UNJUDGED = 2;

const data = JSON.parse(document.getElementById("data").textContent);
for (const [name, [type, text]] of Object.entries(data.arrays)) {
  const binary = atob(text), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  data[name] = new ARRAYS[type](bytes.buffer);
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
const sibling = (entry, place) => data.conceptStarts[conceptOf(entry)] + place;
const textAt = (position) => data.segmentTypes[data.segments[position]];
const soundAt = (position) => (position < 0 ? 0 : data.soundOfType[data.segments[position]]);
const positionsOf = (form) => range(data.formStarts[form], data.formStarts[form + 1]);
const spell = (positions) => positions.filter((p) => p >= 0).map(textAt).join("");

/** For each column of an entry's alignment, a position in `segments`, or -1 for a gap. */
function cellsOf(entry) {
  const start = data.formStarts[data.form[entry]];
  const cells = data.cells.subarray(data.cellStarts[entry], data.cellStarts[entry + 1]);
  return Array.from(cells, (cell) => (cell < 0 ? -1 : start + cell));
}

const setMembers = once(() => {
  const members = data.sets.map(() => []);
  data.set.forEach((set, entry) => set >= 0 && members[set].push(entry));
  return members;
});

const disputed = once(() => Map.groupBy(
  data.disagreements.flatMap((each) => each.few.map((entry) => ({ entry, ...each }))),
  (each) => each.entry,
));

const STATUSES = {
  "all words": () => true,
  doubtful: (entry) => data.doubt[entry],
  automatic: (entry) => data.status[entry] === AUTOMATIC,
  expert: (entry) => data.status[entry] === EXPERT,
  "experts disagree": (entry) => disputed().has(entry),
  unjudged: (entry) => data.status[entry] === UNJUDGED,
};

/** What the reader has narrowed the words to, in all views. */
const filter = {
  language: -1,
  status: "all words",
  hasLanguage: (entry) => filter.language < 0 || languageOf(entry) === filter.language,
  passes: (entry) => filter.hasLanguage(entry) && STATUSES[filter.status](entry),
};

/** The automatic judgements, least confident first. Those with no confidence go by their margin. */
const reviewQueue = once(() => {
  const margin = (e) => (data.own[e] < 0 ? 50 : data.own[e]) - data.rivalProbability[e];
  const rank = (e) => (data.confidence[e] < 0 ? 2000 + margin(e) : data.confidence[e]);
  return allEntries().filter(STATUSES.automatic).sort((a, b) => rank(a) - rank(b));
});

/** Two languages' correspondences, counted as `attestations.py` counts them for the CSV. */
function correspondences(first, second) {
  const found = new Map(), totals = [new Map(), new Map()];
  let all = 0;
  for (const members of setMembers()) {
    const [ours, theirs] = [first, second].map((l) => members.filter((e) => languageOf(e) === l));
    const seen = new Set();
    for (const a of ours) for (const b of theirs) {
      const facing = cellsOf(b);
      cellsOf(a).forEach((position, column) => {
        const sounds = [soundAt(position), soundAt(facing[column] ?? -1)], key = sounds.join("-");
        if (key === "0-0" || seen.has(`${key} ${column}`)) return;
        seen.add(`${key} ${column}`);
        if (!found.has(key)) found.set(key, { key, sounds, words: [] });
        found.get(key).words.push({ entries: [a, b], column });
        sounds.forEach((sound, side) => totals[side].set(sound, (totals[side].get(sound) ?? 0) + 1));
        all++;
      });
    }
  }
  for (const each of found.values()) {
    const [a, b] = each.sounds;
    each.score = Math.log((each.words.length * all) / (totals[0].get(a) * totals[1].get(b)));
  }
  return [...found.values()].sort((a, b) => b.words.length - a.words.length || b.score - a.score);
}
