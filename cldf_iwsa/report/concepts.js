// One concept's aligned sets, between the list of concepts and the evidence for one word.

const conceptIndex = { text: "", last: 0 };

function conceptView() {
  const links = el("div"), sets = el("section.sets"), why = el("aside.why", { "aria-label": "Why the word is here" });
  let shown = -1;
  function listConcepts() {
    const wanted = fold(conceptIndex.text);
    fill(links, data.concepts.map((name, concept) => {
      const entries = fold(name).includes(wanted) ? entriesOf(concept).filter(filter.passes) : [];
      const doubtful = entries.filter(STATUSES.doubtful).length;
      return entries.length > 0 && link(`#concept/${concept}`, el("span", null, name),
        doubtful > 0 && el("span.tag.doubt", { title: "doubtful judgements" }, doubtful));
    }));
    if (!links.firstChild) fill(links, el("p.soft.sets", null, "No concept matches."));
    markCurrent(links, `#concept/${shown}`);
  }
  function oninput(event) {
    conceptIndex.text = event.target.value;
    listConcepts();
  }
  listConcepts();
  const index = el("nav.index", { "aria-label": "Concepts" },
    el("input", { type: "search", placeholder: "Filter concepts", "aria-label": "Filter concepts", value: conceptIndex.text, oninput }),
    languageFilter(), statusFilter(), links);
  return {
    node: el("div.panes", null, index, sets, why),
    show(concept, entry) {
      concept = conceptIndex.last = concept in data.concepts ? +concept : conceptIndex.last;
      if (concept !== shown) {
        fill(sets, conceptSets((shown = concept)));
        sets.scrollTop = 0;
        markCurrent(links, `#concept/${concept}`);
      }
      const isOwn = entriesOf(concept).includes(+entry);
      const row = markCurrent(sets, isOwn ? wordLink(+entry) : "#none");
      if (!document.activeElement.matches("input, select")) row?.focus({ preventScroll: true });
      fill(why, isOwn ? explanation(+entry) : el("p.soft", null, "Choose a word, or press j, to see why it is where it is."));
    },
  };
}

function conceptSets(concept) {
  const entries = entriesOf(concept), groups = [...Map.groupBy(entries, (entry) => data.set[entry])];
  const judged = groups.filter(([set]) => set >= 0);
  const visible = groups.filter(([, members]) => members.some(filter.passes));
  const alone = visible.filter(([set]) => set >= 0 && setMembers()[set].length === 1);
  const section = ([set, members]) => el("section.set", null,
    set < 0 ? el("h3", null, "Unjudged") : setHeading(set, members), alignedTable(members, set < 0));
  return [
    el("h2", null, data.concepts[concept], " ", soft(`${count(new Set(entries.map((e) => data.form[e])).size, "form")}, ${count(judged.length, "set")}`)),
    legend(),
    visible.length < groups.length && el("p.soft", null, `The filters hide ${count(groups.length - visible.length, "group")} of words.`),
    visible.filter((group) => group[0] >= 0 && !alone.includes(group)).map(section),
    alone.length > 0 && el("section.set", null, el("h3", null, "Each in a set of its own"),
      alignedTable(alone.flatMap(([, members]) => members), true)),
    visible.filter(([set]) => set < 0).map(section),
  ];
}

function setHeading(set, members) {
  const experts = members.filter(STATUSES.expert).length;
  const status = experts === members.length ? "expert" : experts ? "expert, extended" : "automatic";
  const elsewhere = Map.groupBy(setMembers()[set].filter((entry) => !members.includes(entry)), conceptOf);
  const others = [...elsewhere.values()].map(([entry], place) => [place > 0 && ", ", link(wordLink(entry), conceptName(entry))]);
  return el("h3", null, data.sets[set], soft(count(members.length, "word")), el("span.tag", null, status),
    others.length > 0 && soft("also in ", others.slice(0, 12), others.length > 12 && ", …"));
}

function alignedTable(members, areUnrelated) {
  const rows = members.map((entry) => cellsOf(entry).filter((position) => !areUnrelated || position >= 0));
  const width = Math.max(...rows.map((cells) => cells.length));
  const columns = range(0, width).filter((column) => rows.some((cells) => cells[column] >= 0));
  const tagsExperts = areUnrelated || !members.every(STATUSES.expert);
  return el("div.scroll", null, el("table.aligned", null, el("tbody", null, members.map((entry, row) => {
    const cells = rows[row], own = cells.filter((position) => position >= 0), whole = positionsOf(data.form[entry]);
    return item(wordLink(entry), [
      el("th", { scope: "row" }, filter.language === languageOf(entry) ? el("b", null, languageName(entry)) : languageName(entry)),
      el("td.rest.before", null, spell(whole.filter((position) => position < own[0]))),
      ...columns.map((column) => column < cells.length && sound(cells[column])),
      el("td.rest", null, spell(whole.filter((position) => position > own.at(-1)))),
      el("td.after", null, confidenceMeter(entry),
        tagsExperts && STATUSES.expert(entry) && el("span.tag", null, "expert"), tags(entry)),
    ]);
  }))));
}

function explanation(entry) {
  const form = data.form[entry], fact = (name, ...value) => [el("dt", null, name), el("dd", null, value)];
  const nearest = range(entry * data.nearestCount, (entry + 1) * data.nearestCount).filter((i) => data.nearest[i] >= 0);
  const rival = data.rival[entry] < 0 ? -1 : sibling(entry, data.rival[entry]);
  const isJudged = data.set[entry] >= 0;
  const neighbour = (other, percent) => item(wordLink(other), [
    [plainWord(other), " ", soft(languageName(other))],
    isJudged && data.set[other] === data.set[entry] ? soft("same set") : setName(other),
    el("td.number", null, meter(percent)),
  ]);
  return [
    el("h2", null, languageName(entry), " ", soft(`‘${conceptName(entry)}’`)),
    el("p", null, colouredWord(entry)),
    el("dl", null,
      fact("Form", data.written[form] && [el("span.ipa", null, data.written[form]), " "], soft(data.formIds[form])),
      isJudged
        ? fact("Set", setName(entry), " ", el("span.tag", null, STATUSES.expert(entry) ? "expert" : "automatic"))
        : fact("Unjudged", data.reasons[data.reason[form]] ?? "this part of the form is in no set"),
      data.confidence[entry] >= 0 && fact("Confidence", confidenceMeter(entry), tags(entry)),
      data.own[entry] >= 0 && fact("Fit to its set", meter(data.own[entry]))),
    (disputed().get(entry) ?? []).map((each) => el("p", null, el("b", null, "Against the experts. "), describeDisagreement(each))),
    nearest.length > 0
      ? [el("h3", null, "Nearest words"), list(null, nearest, (i) => neighbour(sibling(entry, data.nearest[i]), data.nearestProbability[i]))]
      : el("p.soft", null, "It was compared with no other word."),
    rival >= 0 && [
      el("h3", null, isJudged ? "Next best set" : "Best set"),
      list(null, [rival], () => item(wordLink(rival), [
        [setName(rival), " ", soft("with "), plainWord(rival), " ", soft(languageName(rival))],
        el("td.number", null, meter(data.rivalProbability[entry])),
      ])),
    ],
    nearest.length > 0 && el("p.soft", null, `Beside a word: ${data.measure}. Beside a set: the mean over its other words.`),
  ];
}
