// Words by their sounds, spelling, ID, set, language or concept.

const searchIndex = once(() => {
  const [types, languages, concepts, sets] = [data.segmentTypes, data.languages, data.concepts, data.sets].map((each) => each.map(fold));
  const spoken = Array.from(data.soundOfType, (index) => (index ? fold(data.sounds[index]) : ""));
  const forms = data.formIds.map((id, form) => {
    let asWritten = "", asSpoken = "";
    for (const type of data.segments.subarray(data.formStarts[form], data.formStarts[form + 1])) {
      asWritten += types[type];
      asSpoken += spoken[type];
    }
    return [asWritten, asSpoken, fold(data.written[form]), fold(id), languages[data.language[form]], concepts[data.concept[form]]].join("\n");
  });
  return allEntries().map((entry) => `\n${forms[data.form[entry]]}\n${sets[data.set[entry]] ?? ""}\n`);
});

function searchView() {
  const body = el("div", { id: "results" });
  return {
    node: el("div.sheet", null, el("h2", null, "Search"), el("div.controls", null, languageFilter(), statusFilter()), body),
    show() {
      const terms = searchBox.value.split(/\s+/).map(fold).filter(Boolean), index = searchIndex();
      const matching = allEntries().filter((entry) => terms.every((term) => index[entry].includes(term)) && filter.passes(entry));
      const wholeTerms = terms.map((term) => `\n${term}\n`);
      const byExactness = Map.groupBy(matching, (entry) => wholeTerms.filter((term) => index[entry].includes(term)).length);
      const found = [...byExactness].sort(([a], [b]) => b - a).flatMap(([, entries]) => entries);
      fill(body,
        el("p.soft", { role: "status" }, `${count(found.length, "word")}. Every term must match; case and diacritics are ignored.`),
        found.length > 0 && list(["Concept", "Language", "Word", "Form", "Set", "Confidence"], found, (entry) =>
          item(wordLink(entry), [
            conceptName(entry), languageName(entry), colouredWord(entry), el("span.ipa", null, data.written[data.form[entry]]),
            setName(entry), [confidenceMeter(entry), STATUSES.expert(entry) && el("span.tag", null, "expert"), tags(entry)],
          ])));
    },
  };
}
