// Words by their sounds, spelling, ID, set, language or concept, the best match first.

const searchIndex = once(() => {
  const types = data.segmentTypes.map(foldWord), spoken = Array.from(data.soundOfType, (index) => foldWord(data.sounds[index]));
  const words = data.formIds.map((_, form) => {
    let asWritten = "", asSpoken = "";
    for (const type of data.segments.subarray(data.formStarts[form], data.formStarts[form + 1])) {
      asWritten += types[type];
      asSpoken += spoken[type];
    }
    return `\n${asWritten}\n${asSpoken}\n${foldWord(data.written[form])}\n${foldWord(data.values[form])}\n`;
  });
  const folded = (names) => names.map((name) => `\n${foldName(name)}\n`);
  return { words, ids: folded(data.formIds), languages: folded(data.languages), concepts: folded(data.concepts), sets: folded(data.sets) };
});

/** A function from an entry to how well it matches: a word as typed is best, and then a whole name. */
function matcher(typed) {
  const index = searchIndex(), asWord = foldWord(typed), asName = foldName(typed), exactly = lowered(typed).replaceAll("ɡ", "g");
  const matchName = (lines) => (lines === `\n${asName}\n` ? EXACT + 1 : matchIn(lines, asName) + 0.5);
  const [languages, concepts, sets] = [index.languages, index.concepts, index.sets].map((names) => names.map(matchName));
  const isExactly = (form) => [data.values[form], data.written[form], spell(positionsOf(form))].some((text) => lowered(text).replaceAll("ɡ", "g") === exactly);
  return (entry) => {
    const form = data.form[entry], word = matchIn(index.words[form], asWord);
    if (word === WHOLE && isExactly(form)) return EXACT;
    return Math.min(word, matchName(index.ids[form]), languages[data.language[form]], concepts[data.concept[form]], sets[data.set[entry]] ?? NO_MATCH);
  };
}

function search(typed) {
  const matchers = typed.split(/\s+/).filter(foldName).map(matcher);
  const byMatch = Map.groupBy(allEntries().filter(filter.passes), (entry) => matchers.reduce((sum, match) => sum + match(entry), 0));
  byMatch.delete(NO_MATCH);
  return [...byMatch].sort(([a], [b]) => a - b).flatMap(([, entries]) => entries);
}

addView("search", null, () => {
  const body = el("div", { id: "results" });
  const showResults = onChange((typed) => {
    const found = search(typed);
    fill(body,
      el("p.soft", { role: "status" }, `${count(found.length, "word")}, the best match first. Every term must match; case, diacritics, tones and boundaries are ignored.`),
      found.length > 0 && list(["Concept", "Language", "Word", "Written", "Set", "Confidence"], found, (entry) =>
        item(wordLink(entry), [
          conceptName(entry), languageName(entry), colouredWord(entry), el("bdi.ipa", null, spelling(data.form[entry])),
          setName(entry), [confidenceMeter(entry), isExpert(entry) && tag("expert"), tags(entry)],
        ])));
  });
  return {
    node: el("div.sheet", null, el("h2", null, "Search"), el("div.controls", null, languageFilter(), statusFilter()), body),
    show: (terms) => showResults(terms.for ?? ""),
  };
});
