// Where the comparison confidently contradicts the experts.

const expertSets = once(() => new Map(data.expertSets));
const disagreementLink = ({ few, joins }) => {
  const { id, word, segment } = wordTerms(few[0]);
  return address("review", { part: "experts", id, word, segment, would: joins ? "join" : "leave" });
};

/** Both groups and the experts' sets, with every word. */
function bothSides({ joins, percent, few, many, sets }) {
  const group = (title, entries) => [
    el("h4", null, title, " ", soft(count(entries.length, "word"))),
    el("p.group", null, parted(entries.map((entry) =>
      link(wordLink(entry), namedWord(entry), conceptOf(entry) !== conceptOf(few[0]) && soft(` ‘${conceptName(entry)}’`))))),
  ];
  return el("div.sides", null,
    group("These", few),
    group(`would ${joins ? "join" : "leave"} these, with a score of ${(percent / 100).toFixed(2)}`, many),
    [...new Set(sets)].map((set) => group(`The experts' set ${set}`, expertSets().get(set))));
}

const filteredDisagreements = () => data.disagreements.filter(({ few, many }) => [...few, ...many].some(filter.hasLanguage));

function disagreementPart() {
  const found = filteredDisagreements();
  if (!found.length) return el("p.soft", { id: "disagreements" }, "The comparison contradicts the experts nowhere with confidence.");
  const table = list(["Score", "Concept", "These words", "would", "these"], found, (each) => item(disagreementLink(each), [
    meter(each.percent), conceptName(each.few[0]), someWords(each.few, 2), el("b", null, each.joins ? "join" : "leave"), someWords(each.many, 2),
  ]));
  const detail = el("section.pane", { id: "sides" });
  function show(terms) {
    const entry = entryAt(terms);
    const chosen = found.find(({ few, joins }) => few[0] === entry && joins === (terms.would === "join")) ?? found[0];
    if (entry !== undefined) markCurrent(table, disagreementLink(chosen));
    fill(detail, el("h3", null, link(wordLink(chosen.few[0]), `‘${conceptName(chosen.few[0])}’`)), bothSides(chosen));
  }
  const node = el("section", { id: "disagreements" },
    el("p.soft", null, `Where the comparison confidently contradicts the experts, surest first. The score is ${data.measure}, as a mean over the two groups. A loan, an irregular change or a slip may be the cause.`),
    el("div.pair.wide", null, table, detail));
  return Object.assign(node, { show });
}
