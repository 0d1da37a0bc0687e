// Correspondence patterns across all languages, the sets that attest each, and the irregular sounds.

const MOST_COLUMNS = 12; // With more languages, a pattern is listed sound by sound.
const patternLink = (pattern) => address("patterns", { number: pattern });
const patternsOfSet = (set) => data.patternOfColumn.subarray(data.columnStarts[set], data.columnStarts[set + 1]);
const reflexesOf = (pattern) => range(data.patternStarts[pattern], data.patternStarts[pattern + 1]).map((i) => [data.patternLanguage[i], data.patternSound[i]]);
const reflexOf = (pattern, language) => reflexesOf(pattern).find(([own]) => own === language)?.[1];

const irregularSounds = once(() => range(0, data.irregular.length / 5).map((index) => {
  const [entry, column, expected, pattern, surprise] = data.irregular.subarray(5 * index, 5 * index + 5);
  return { entry, column, expected, pattern, surprise: surprise / 10 };
}));
const irregularByEntry = once(() => Map.groupBy(irregularSounds(), (each) => each.entry));
const irregularIn = (entry) => irregularByEntry().get(entry) ?? [];

/** `sounds` are the nodes of these columns of an entry's alignment. */
function markIrregular(entry, sounds, columns) {
  for (const { column, expected, pattern } of irregularIn(entry)) {
    const node = sounds[columns.indexOf(column)];
    if (node) Object.assign(node, { title: `irregular: pattern ${pattern} has ${data.sounds[expected]}` }).classList.add("irregular");
  }
  return sounds;
}

/** Above a set's alignment, a link from each column to its pattern. */
function patternRow(set, { columns, widths }) {
  const patterns = patternsOfSet(set);
  if (!patterns.some(Boolean)) return null;
  return el("thead", null, el("tr.patterns", null, el("th", { scope: "row" }, "pattern"), el("td"), el("td.sounds", null, columns.map((column, index) => {
    const pattern = patterns[column], style = `--letters:${widths[index]}`, sets = data.patternSets[pattern];
    return pattern ? el(sets > 1 ? "a.sound" : "a.sound.once", { href: patternLink(pattern), style, title: `in ${count(sets, "set")}` }, pattern) : el("span.sound", { style });
  })), el("td.after")));
}

/** For the evidence on one word. */
function irregularEvidence(entry) {
  return irregularIn(entry).length > 0 && el("section", { id: "irregular" }, el("h3", null, "Irregular"), irregularIn(entry).map(({ column, expected, pattern }) =>
    el("p", null, soundName(soundAt(cellsOf(entry)[column])), " where ", link(patternLink(pattern), `pattern ${pattern}`), " has ", soundName(expected))));
}

const bySound = (pattern) => [...Map.groupBy(reflexesOf(pattern), ([, sound]) => sound)].sort((a, b) => b[1].length - a[1].length);

function attestingSet({ set, column }, pattern) {
  const members = setMembers()[set], rows = members.map(cellsOf), layout = layoutOf(rows);
  return el("tr", null, el("td", null, el("h4", null, data.sets[set], " ", soft(`‘${conceptName(members[0])}’, column ${column + 1}`)),
    el("div.scroll", null, el("table.aligned", null, el("tbody", null, members.map((entry, index) => {
      const sounds = markIrregular(entry, inColumns(rows[index], layout), layout.columns);
      const attests = !data.loan[data.form[entry]] && soundAt(rows[index][column] ?? -1) === reflexOf(pattern, languageOf(entry));
      if (attests) sounds[layout.columns.indexOf(column)].classList.add("marked");
      return item(wordLink(entry), [el("th", { scope: "row" }, languageName(entry)), el("td.sounds", null, sounds), el("td.after", null, data.loan[data.form[entry]] > 0 && tag("loan"))]);
    }))))));
}

function patternDetail(pattern) {
  const sites = data.sets.flatMap((_, set) => (patternsOfSet(set).includes(pattern) ? [...patternsOfSet(set).entries()].filter(([, own]) => own === pattern).map(([column]) => ({ set, column })) : []))
    .sort((a, b) => setMembers()[b.set].length - setMembers()[a.set].length);
  return [
    el("h3", null, `Pattern ${pattern} `, data.patternContexts[pattern] && el("span.ipa", null, `/ ${data.patternContexts[pattern]} `), soft(count(data.patternSets[pattern], "set"))),
    el("dl", null, bySound(pattern).map(([sound, reflexes]) => [el("dt", null, soundName(sound)), el("dd", null, reflexes.map(([language]) => data.languages[language]).sort().join(", "))])),
    list(null, sites, (site) => attestingSet(site, pattern), 10),
  ];
}

function patternList(isSound) {
  const languages = data.languages.length <= MOST_COLUMNS ? data.languageOrder : [filter.language].filter((each) => each >= 0);
  function fits(pattern) {
    for (let i = data.patternStarts[pattern]; i < data.patternStarts[pattern + 1]; i++) {
      if (isSound[data.patternSound[i]] && (filter.language < 0 || data.patternLanguage[i] === filter.language)) return true;
    }
  }
  const patterns = range(1, data.patternSets.length).filter(fits), isSummed = data.languages.length > MOST_COLUMNS;
  const header = ["", "Sets", "Context", ...languages.map((each) => data.languages[each]), ...(isSummed ? ["Sounds, and in how many languages"] : [])];
  return [patterns[0], el("p.soft", null, `${number(patterns.length)} of ${count(data.patternSets.length - 1, "pattern")}, the best attested first.`),
    list(header, patterns, (pattern) => item(patternLink(pattern), [
      soft(pattern), data.patternSets[pattern], el("span.ipa", null, data.patternContexts[pattern]),
      ...languages.map((language) => reflexOf(pattern, language)).map((sound) => sound !== undefined && soundName(sound)),
      ...(isSummed ? [[bySound(pattern).slice(0, 5).map(([sound, { length }]) => [soundName(sound), soft(`${length} `)]), bySound(pattern).length > 5 && "…"]] : []),
    ]))];
}

function irregularList(isSound) {
  const found = irregularSounds().filter(({ entry, column, expected }) => filter.hasLanguage(entry) && (isSound[expected] || isSound[soundAt(cellsOf(entry)[column])]));
  return [el("p.soft", null, `${count(found.length, "irregular sound")}, the worst words first. Look for typing errors, loans and false cognates.`), data.patternNotes.map((note) => el("p.soft", null, note)),
    list(["Language", "Concept", "Word", "Expected", "Pattern", "Surprise"], found, ({ entry, expected, pattern, surprise }) => {
      const columns = usedColumns(setMembers()[data.set[entry]].map(cellsOf));
      return item(wordLink(entry), [
        languageName(entry), conceptName(entry), el("span.word", null, markIrregular(entry, alignedSounds(cellsOf(entry), columns), columns)),
        soundName(expected), link(patternLink(pattern), pattern), surprise.toFixed(1),
      ]);
    })];
}

addView("patterns", "Patterns", () => {
  const parts = el("span.tabs", null, link(address("patterns"), "Patterns"), link(address("patterns", { part: "irregular" }), `Irregular words (${number(irregularByEntry().size)})`));
  const table = el("section", { id: "patterns" }), detail = el("section.pane", { id: "pattern" }), body = el("div", null, table, detail);
  let first;
  const showList = onChange((isIrregular, typed) => {
    const matches = data.sounds.map((name) => (typed ? matchSound(name, typed) : EXACT)), best = Math.min(WITHIN, ...matches);
    const isSound = matches.map((match) => match <= best);
    const [top, ...nodes] = isIrregular ? [undefined, irregularList(isSound)] : patternList(isSound);
    first = top;
    body.className = isIrregular ? "" : "pair even";
    [...parts.children].forEach((tab, index) => tab.toggleAttribute("aria-current", index === +isIrregular));
    fill(table, nodes);
  });
  const showDetail = onChange((pattern) => (fill(detail, pattern && patternDetail(pattern)).scrollTop = 0));
  return {
    node: el("div.sheet", null, el("h2", null, "Correspondence patterns"), el("div.controls", null, parts, languageFilter(), termField("sound", "Sound")), body),
    keeps: ["sound"],
    rows: "#patterns .item",
    show({ part, sound = "", number: wanted }) {
      showList(part === "irregular", sound.trim());
      const pattern = data.patternSets[wanted] ? +wanted : first;
      if (pattern) markCurrent(table, patternLink(pattern));
      showDetail(pattern ?? null);
    },
  };
});
