// One concept's sets, aligned. After a decision only what it changed is drawn again.

const ALONE = "alone";

const letterCounts = once(() => data.segmentTypes.map((text) => text.replace(/\p{M}/gu, "").length));

/** For each column that these rows use, the most letters in it. */
function layoutOf(rows) {
  const letters = (position) => (position >= 0 ? letterCounts()[data.segments[position]] : 1);
  const columns = usedColumns(rows);
  return { columns, widths: columns.map((column) => rows.reduce((most, cells) => Math.max(most, letters(cells[column])), 1)) };
}

function inColumns(cells, { columns, widths }) {
  const sounds = alignedSounds(cells, columns);
  sounds.forEach((node, index) => node.style.setProperty("--letters", widths[index]));
  return sounds;
}

/** With no layout, the word stands unaligned. */
function wordRow(entry, layout, concept) {
  const own = positionsIn(entry), whole = positionsOf(data.form[entry]);
  const sounds = layout ? markIrregular(entry, inColumns(cellsOf(entry), layout), layout.columns) : inColumns(own, layoutOf([own]));
  const name = filter.language === languageOf(entry) ? el("b", null, languageName(entry)) : languageName(entry);
  const isOwn = conceptOf(entry) === concept;
  const tick = isOwn && isDecidable(entry) && el("input", {
    type: "checkbox", tabindex: -1, title: "Tick words to move them together",
    onchange: () => (toggleTick(entry), go(wordLink(entry), true)),
  });
  return item(wordLink(entry), [
    el("th", { scope: "row", title: spelling(data.form[entry]) }, tick, name, !isOwn && soft(` ‘${conceptName(entry)}’`)),
    el("td.rest.before", null, spell(whole.filter((position) => position < own[0]))),
    el("td.sounds", null, sounds, el("span.rest", null, spell(whole.filter((position) => position > own.at(-1))))),
    el("td.after"),
  ], { "data-own": isOwn });
}

function setHeading(set, members) {
  const experts = members.filter(isExpert).length;
  const stored = experts === members.length ? "expert" : experts ? "expert, extended" : "automatic";
  const elsewhere = Map.groupBy(membersOf(set).filter((entry) => !members.includes(entry)), conceptOf);
  const others = [...elsewhere.values()].map(([entry]) => link(wordLink(entry), conceptName(entry)));
  const onclick = () => toggleConfirmed(members[0]);
  return [
    el("span.name", null, nameOfSet(set)), soft(count(members.length, "word")),
    isVouched(set) ? tag(decided.members.has(set) ? "corrected" : "confirmed", "decided", "A merge makes these words expert judgements") : tag(stored),
    (canConfirm(set) || canWithdraw(set)) && el("button", { onclick }, canWithdraw(set) ? "Unconfirm" : "Confirm"),
    others.length > 0 && soft("also in ", parted(others.slice(0, 12)), others.length > 12 && ", …"),
  ];
}

/** `draw(chosen)` brings `node` up to date, and `shown()` gives the sets in it. */
function conceptSets(concept) {
  const node = el("div"), sections = new Map(), rows = new Map(), revealed = new Set();
  const overflow = new ResizeObserver((changes) => {
    for (const { target } of changes) target.classList.toggle("overflows", target.offsetWidth > target.parentNode.clientWidth);
  });
  let shown = [];

  function row(entry, layout, tagsExperts) {
    if (rows.get(entry)?.layout !== layout) {
      const tr = wordRow(entry, layout, concept);
      const retag = onChange((isTagged) => fill(tr.lastChild, !isMoved(entry) && confidenceMeter(entry), isTagged && tag("expert"), tags(entry)));
      rows.set(entry, { layout, tr, retag, tick: tr.querySelector("input") ?? {} });
    }
    const { tr, retag, tick } = rows.get(entry), form = data.form[entry];
    retag(tagsExperts && isExpert(entry), isMoved(entry), isLoan(form), noteOn(form));
    tr.classList.toggle("vouched", isDecidable(entry) && isVouched(setOf(entry)));
    tick.checked = ticked.has(entry);
    return tr;
  }

  /** A decision on a set bears on its automatic words in other concepts too, so those are shown. */
  const isShownHere = (entry) => conceptOf(entry) === concept || !isExpert(entry);
  const wordsOf = (set) => membersOf(set).filter(isShownHere);

  function section(key, heading, members) {
    if (!sections.has(key)) {
      const title = el("h3"), body = el("tbody"), stored = setMembers()[key];
      const layout = stored ? layoutOf(stored.filter(isShownHere).map(cellsOf)) : null;
      const table = el("table.aligned", null, stored && patternRow(key, layout), body), element = el("section.set", null, title, el("div.scroll", null, table));
      const retitle = onChange(() => fill(title, heading ?? setHeading(key, wordsOf(key))));
      overflow.observe(table);
      sections.set(key, { element, retitle, body, layout });
    }
    const { element, retitle, body, layout } = sections.get(key), tagsExperts = key === ALONE || !members.every(isExpert);
    retitle(members, isVouched(key), decided.members.has(key));
    // A word that was moved here is aligned only by the merge.
    patch(body, members.map((entry) => row(entry, isMoved(entry) ? null : layout, tagsExperts)));
    return element;
  }

  function draw(chosen) {
    const groups = Map.groupBy(entriesOf(concept), setOf);
    if (chosen !== undefined) revealed.add(setOf(chosen));
    for (const [set, members] of groups) if (isVouched(set) || members.some(filter.passes)) revealed.add(set);
    shown = [...groups.keys()].filter((set) => set >= 0 && revealed.has(set)).sort((a, b) => rank(a) - rank(b));
    const alone = shown.filter((set) => membersOf(set).length === 1 && !decided.members.has(set));
    const hidden = [...groups.keys()].filter((set) => !revealed.has(set)).length;
    patch(node, [
      hidden > 0 && el("p.soft", null, `The filters hide ${count(hidden, "group")} of words.`),
      ...shown.filter((set) => !alone.includes(set)).map((set) => section(set, null, wordsOf(set))),
      alone.length > 0 && section(ALONE, "Each in a set of its own", alone.flatMap(membersOf)),
      groups.has(-1) && revealed.has(-1) && section(-1, "Unjudged", groups.get(-1)),
    ].filter(Boolean));
  }

  /** Sets keep their places, and a new one follows the set that its first word came from. */
  function rank(set) {
    const first = (each) => setMembers()[each]?.find((entry) => conceptOf(entry) === concept);
    return first(set) ?? (first(data.set[membersOf(set)[0]]) ?? data.form.length) + 0.5;
  }

  return { node, draw, rowOf: (entry) => rows.get(entry).tr, shown: () => shown, reveals: (entry) => !revealed.has(setOf(entry)) };
}
