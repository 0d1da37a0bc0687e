// Coverage, what was left out, the languages' likeness, and the paragraph to cite.

addView("overview", "Overview", () => {
  const figures = data.figures.map(([name, value]) => el("div", null, el("b", null, number(value)), name));
  const methods = el("blockquote", { id: "methods" }, data.methods.map((text) => el("p", null, text)));
  const selectMethods = () => getSelection().selectAllChildren(methods);
  const tree = document.getElementById("tree").content.cloneNode(true);
  return {
    node: el("div.sheet", null,
      el("h2", null, data.title),
      data.notes.map((note) => el("p", null, note)),
      el("div.figures", null, figures),
      el("div.beside", null,
        el(isMapLarge ? "section.across" : "section", null, el("h3", null, "Shared cognates"), heatMap()),
        tree.firstElementChild && el("section", null, el("h3", null, "Tree"),
          el("p.soft", null, "From the shares of cognates. It shows likeness, loans included."),
          el("div.tree.pane", { tabindex: 0 }, tree))),
      el("h3", null, "Methods, to cite"), methods, el("button", { onclick: selectMethods }, "Select the text"),
      el("div.beside", null,
        el("section", null, el("h3", null, "Coverage"), coverage()),
        el("section", { id: "unjudged" }, el("h3", null, "Left unjudged"), leftUnjudged()))),
  };
});

function coverage() {
  const rows = data.languages.map((name, language) => ({ name, language, forms: 0, unjudged: 0, doubtful: 0, concepts: new Set() }));
  data.language.forEach((language, form) => {
    rows[language].forms++;
    if (data.reason[form] >= 0) rows[language].unjudged++;
    else rows[language].concepts.add(data.concept[form]);
  });
  data.doubt.forEach((doubt, entry) => (rows[languageOf(entry)].doubtful += doubt));
  rows.sort((a, b) => a.concepts.size - b.concepts.size || a.name.localeCompare(b.name));
  return list(["Language", "Share of concepts judged", "Forms", "Unjudged", "Doubtful"], rows, (row) =>
    el("tr", null, [row.name, meter((100 * row.concepts.size) / data.concepts.length), number(row.forms),
      number(row.unjudged), number(row.doubtful)].map((cell) => el("td", null, cell))), 25);
}

function leftUnjudged() {
  const left = allEntries().filter((entry) => data.reason[data.form[entry]] >= 0);
  if (!left.length) return el("p", null, "Nothing: every form is in a set.");
  return [...Map.groupBy(left, (entry) => data.reason[data.form[entry]])].map(([reason, entries]) =>
    el("details", null,
      el("summary", null, `${count(new Set(entries.map((e) => data.form[e])).size, "form")}: ${data.reasons[reason]}`),
      list(["ID", "Language", "Concept", "Word"], entries, (entry) =>
        item(wordLink(entry), [data.formIds[data.form[entry]], languageName(entry), conceptName(entry), plainWord(entry)]), 25)));
}
