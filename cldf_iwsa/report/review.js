// What a reviewer should look at first, and what has been decided.

function decisionsPart() {
  if (!journal.steps.length) return el("p.soft", { id: "decisions" }, "Nothing is decided yet. Choose a word among the concepts, or press n.");
  function discard() {
    const warning = `Discard ${count(journal.steps.length, "decision")}${isUnsaved() ? ", although not all are saved" : ""}? This cannot be undone.`;
    if (confirm(warning)) changeJournal(() => Object.assign(journal, { steps: [], savedSteps: 0 }));
  }
  return el("section", { id: "decisions" },
    !isUnsaved() && nextSteps(),
    list(["Concept", "Decision, the latest first"], journal.steps.toReversed(), (step) => item(wordLink(step.at), [conceptName(step.at), step.text])),
    el("p", null, el("button", { onclick: discard }, "Discard all decisions")));
}

addView("review", "Review", () => {
  const parts = [
    { name: "queue", title: () => `Queue (${number(reviewQueue().length)})`, draw: queuePart },
    data.hasExperts && { name: "experts", title: () => `Against the experts (${number(filteredDisagreements().length)})`, draw: disagreementPart },
    { name: "decisions", title: () => `Your decisions (${number(journal.steps.length)})`, draw: decisionsPart },
  ].filter(Boolean);
  const tabs = el("span.tabs"), body = el("div");
  const showPart = onChange((index) => {
    fill(tabs, parts.map(({ name, title }) => link(address("review", { part: name }), title())));
    tabs.children[index].setAttribute("aria-current", "true");
    fill(body, parts[index].draw());
  });
  return {
    node: el("div.sheet", null, el("h2", null, "Review"), el("div.controls", null, tabs, languageFilter()), body),
    show(terms) {
      const wanted = terms.part ?? (data.queue.length ? "queue" : "experts");
      showPart(Math.max(0, parts.findIndex(({ name }) => name === wanted)), decided.version);
      body.firstChild.show?.(terms);
    },
  };
});
