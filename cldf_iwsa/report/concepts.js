// One concept's sets, between the list of concepts and the evidence for one word.

const conceptAt = ({ id }) => Math.max(0, data.conceptIds.indexOf(id));

function conceptIndex() {
  const links = el("div.pane"), badges = new Map();
  let marked = new Set();
  function badge(concept) {
    const doubtful = entriesOf(concept).filter((entry) => data.doubt[entry] && filter.passes(entry) && !isVouched(setOf(entry))).length;
    if (isReviewed(concept)) return tag("✓", "decided", "reviewed");
    return doubtful > 0 && tag(doubtful, "doubt", "doubtful judgements");
  }
  const listConcepts = onChange((typed) => {
    const wanted = foldName(typed);
    fill(links, data.concepts.map((name, concept) => {
      if (!foldName(name).includes(wanted) || !entriesOf(concept).some(filter.passes)) return null;
      badges.set(concept, el("span", null, badge(concept)));
      return link(conceptLink(concept), el("span.name", null, name), badges.get(concept));
    }));
    if (!links.firstChild) fill(links, el("p.soft", null, "No concept matches."));
  });
  const markDecided = onChange(() => {
    for (const concept of new Set([...marked, ...decided.concepts])) if (badges.has(concept)) fill(badges.get(concept), badge(concept));
    marked = decided.concepts;
  });
  return {
    node: el("nav.index", { "aria-label": "Concepts" }, termField("find", "Filter concepts"), languageFilter(), statusFilter(), links),
    show(terms) {
      listConcepts(terms.find ?? "");
      markDecided(decided.version);
      markCurrent(links, conceptLink(conceptAt(terms)));
    },
  };
}

function conceptHeading(concept, shown) {
  const forms = new Set(entriesOf(concept).map((entry) => data.form[entry])), sets = setsIn(concept);
  const text = shown.length < sets.length ? `Confirm the ${count(shown.length, "set")} shown` : "Confirm concept";
  return [
    el("h2", null, data.concepts[concept], " ", soft(`${count(forms.size, "form")}, ${count(sets.length, "set")}`)),
    isReviewed(concept) ? tag("reviewed", "decided") : shown.some(canConfirm) && keyButton(text, "C", confirmConcept),
  ];
}

function withoutWord({ id, word }) {
  if (word) return el("p", { role: "alert" }, `This report has no word ${word} for the concept ${id}.`);
  if (id && !data.conceptIds.includes(id)) return el("p", { role: "alert" }, `This report has no concept ${id}.`);
  return el("p.soft", null, "Choose a word, or press j, to see why it is where it is, and to correct it.");
}

addView("concept", "Concepts", () => {
  const index = conceptIndex(), heading = el("div.heading"), middle = el("section.sets.pane");
  const why = el("aside.why.pane", { "aria-label": "Why the word is here" });
  let sets, chosen, row;
  const showConcept = onChange((concept) => {
    ticked.clear();
    sets = conceptSets(concept);
    fill(middle, heading, legend(), sets.node).scrollTop = 0;
  });
  function drawSets(concept) {
    sets.draw(chosen);
    fill(heading, conceptHeading(concept, sets.shown()));
  }
  const updateSets = onChange(drawSets);
  const followWord = onChange(() => row?.scrollIntoView({ block: "nearest" }));
  const showWord = onChange(() => fill(why, chosen === undefined ? withoutWord(place.terms) : explanation(chosen)));
  return {
    node: el("div.panes", null, index.node, middle, why),
    keeps: ["find"],
    rows: ".sets .item[data-own]",
    shownSets: () => sets.shown(),
    isOnScreen(entry) {
      const { top, bottom } = sets.rowOf(entry).getBoundingClientRect();
      return top >= heading.getBoundingClientRect().bottom && bottom <= middle.getBoundingClientRect().bottom;
    },
    show(terms) {
      const concept = conceptAt(terms), before = chosen;
      chosen = entryAt(terms);
      showConcept(concept);
      updateSets(concept, decided.version, [...ticked]);
      if (chosen !== undefined && sets.reveals(chosen)) drawSets(concept);
      index.show(terms);
      // The note must not be replaced under the hands of its writer.
      if (document.activeElement.id === "note" && chosen === before) return;
      showWord(terms.id, terms.word, chosen, decided.version, ticked.size);
      row = markCurrent(middle, chosen === undefined ? "#none" : wordLink(chosen));
      followWord(chosen, setOf(chosen));
      if (!document.activeElement.matches("input[type=search], select")) row?.focus({ preventScroll: true });
    },
  };
});
