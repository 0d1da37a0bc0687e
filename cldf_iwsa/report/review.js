// What a reviewer should look at first.

function someWords(entries) {
  const named = entries.slice(0, 3).map((entry, place) => [place > 0 && ", ", plainWord(entry), " ", soft(languageName(entry))]);
  return [named, entries.length > 3 && soft(` and ${entries.length - 3} more`)];
}

function describeDisagreement({ joins, percent, many, sets }) {
  const experts = joins ? `They have it in ${sets[0]}, apart from ` : `They have it in ${sets[0]}, with `;
  return [experts, someWords(many), `; its group scores ${(percent / 100).toFixed(2)} with these.`];
}

function reviewView() {
  const queue = reviewQueue().filter(filter.hasLanguage);
  const disagreements = data.disagreements.filter(({ few }) => few.some(filter.hasLanguage));
  const queuePart = () => el("section", { id: "queue" },
    el("p.soft", null, queue.length
      ? "The automatic judgements, least confident first. From anywhere, n opens the next one among its concept's sets."
      : "There are no automatic judgements to review."),
    queue.length > 0 && list(["Confidence", "Concept", "Language", "Word", "Set", "Fit", "Next best set", "Fit"], queue, (entry) => {
      const rival = data.rival[entry] >= 0 && sibling(entry, data.rival[entry]);
      return item(wordLink(entry), [
        confidenceMeter(entry), conceptName(entry), languageName(entry), colouredWord(entry), setName(entry),
        meter(data.own[entry]) ?? soft("alone"),
        rival !== false && [setName(rival), " ", soft(plainWord(rival))], rival !== false && meter(data.rivalProbability[entry]),
      ]);
    }));
  const disagreementPart = () => el("section", { id: "disagreements" },
    el("p.soft", null, disagreements.length
      ? `Where the comparison confidently contradicts the experts, surest first. The score is ${data.measure}, as a mean over the two groups. A loan, an irregular change or a slip may be the cause.`
      : "The comparison contradicts the experts nowhere with confidence."),
    disagreements.length > 0 && list(["Score", "Concept", "These words", "would", "these", "Experts' sets"], disagreements, (each) =>
      item(wordLink(each.few[0]), [
        meter(each.percent), conceptName(each.few[0]), someWords(each.few), el("b", null, each.joins ? "join" : "leave"),
        someWords(each.many), [...new Set(each.sets)].join(", "),
      ])));
  const parts = [
    ["queue", `Least confident (${number(queue.length)})`, queuePart],
    data.hasExperts && ["experts", `Against the experts (${number(disagreements.length)})`, disagreementPart],
  ].filter(Boolean);
  const tabs = el("span.tabs", null, parts.map(([name, text]) => link(`#review/${name}`, text))), body = el("div");
  return {
    node: el("div.sheet", null, el("h2", null, "Review"), el("div.controls", null, tabs, languageFilter()), body),
    show(wanted) {
      const [name, , draw] = parts.find(([each]) => each === wanted) ?? parts.at(reviewQueue().length ? 0 : -1);
      markCurrent(tabs, `#review/${name}`);
      fill(body, draw());
    },
  };
}
