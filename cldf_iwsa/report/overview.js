// Coverage, what was left out, the languages' likeness, and the paragraph to cite.

function overviewView() {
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
        el("section", null, el("h3", null, "Shared cognates"), heatMap()),
        tree.firstElementChild && el("section", null, el("h3", null, "Tree"),
          el("p.soft", null, "From the shares of cognates. It shows likeness, loans included."),
          el("div.tree", { tabindex: 0 }, tree))),
      el("h3", null, "Methods, to cite"), methods, el("button", { onclick: selectMethods }, "Select the text"),
      el("div.beside", null,
        el("section", null, el("h3", null, "Coverage"), coverage()),
        el("section", { id: "unjudged" }, el("h3", null, "Left unjudged"), leftUnjudged()))),
  };
}

function heatMap() {
  const order = data.languageOrder, size = order.length;
  const cell = Math.max(2, Math.min(44, Math.floor(470 / size))), margin = cell >= 9 ? 120 : 0;
  const side = margin + cell * size, scale = Math.max(2, devicePixelRatio);
  const shared = (a, b) => data.shared[a * data.languages.length + b];
  const canvas = el("canvas", {
    width: side * scale, height: side * scale, style: `width:${side}px`, role: "img",
    "aria-label": "Heat map of shared cognates. The view Correspondences gives each pair's share.",
  });
  const pen = canvas.getContext("2d");
  pen.scale(scale, scale);
  pen.font = `${Math.min(12, cell)}px system-ui, sans-serif`;
  pen.textBaseline = "middle";
  order.forEach((a, row) => {
    order.forEach((b, column) => {
      const percent = shared(a, b), x = margin + column * cell, y = row * cell;
      const mixed = [[244, 8], [248, 48], [251, 107]].map(([low, high]) => low + ((high - low) * percent) / 100);
      pen.fillStyle = percent < 0 ? "#f0e442" : `rgb(${mixed})`;
      pen.fillRect(x, y, cell - (cell > 8), cell - (cell > 8));
      pen.fillStyle = percent > 55 ? "#fff" : "#000";
      pen.textAlign = "center";
      if (cell >= 22) pen.fillText(percent < 0 ? "?" : percent, x + cell / 2, y + cell / 2);
    });
    if (!margin) return;
    const name = data.languages[a], label = name.length > 20 ? `${name.slice(0, 19)}…` : name;
    pen.fillStyle = "#1b1f24";
    pen.textAlign = "right";
    pen.fillText(label, margin - 6, (row + 0.5) * cell, margin - 8);
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText(label, -cell * size - 6, margin + (row + 0.5) * cell, margin - 8);
    pen.restore();
  });
  const hint = "Point at a cell to read it; click for its sound correspondences.";
  const reading = el("p.soft", null, hint);
  function pairAt({ offsetX, offsetY }) {
    const pair = [order[Math.floor(offsetY / cell)], order[Math.floor((offsetX - margin) / cell)]];
    return pair.includes(undefined) || pair[0] === pair[1] ? null : pair;
  }
  canvas.onmousemove = (event) => fill(reading, pairAt(event) ? describeShare(...pairAt(event)) : hint);
  canvas.onclick = (event) => pairAt(event) && go(`#pair/${pairAt(event).join("/")}`);
  const key = el("p.soft", null, "0 %", el("span.ramp"), "100 % of the concepts that both have",
    data.shared.includes(-1) && "; yellow: none in common");
  return [key, reading, el("div.scroll", null, canvas)];
}

function describeShare(a, b) {
  const percent = data.shared[a * data.languages.length + b];
  const share = percent < 0 ? "have no judged concept in common" : `have cognates for ${percent} % of their concepts`;
  return `${data.languages[a]} and ${data.languages[b]} ${share}.`;
}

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
