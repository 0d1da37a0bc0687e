// Loans beside their sources, words that families share, and which languages share how many.

const SOURCE = 0, RECEIVER = 1, SHARER = 2;

/** Each is a list of members, which are indices into the arrays of `loans.py`. */
const loanGroups = once(() => range(0, data.loanStarts.length - 1).map((group) => range(data.loanStarts[group], data.loanStarts[group + 1])));
const loanGroupOf = once(() => new Map(loanGroups().flatMap((members) => members.map((member) => [data.loanForm[member], members]))));
const memberLanguage = (member) => data.language[data.loanForm[member]];
const memberEntry = (member) => entriesOfForm(data.loanForm[member])[0];

function isShared(form) {
  return !isLoan(form) && (loanGroupOf().get(form) ?? []).some((member) => data.loanForm[member] === form && data.loanRole[member] === SHARER);
}

function memberCells(member) {
  const start = data.formStarts[data.loanForm[member]];
  return Array.from(data.loanCells.subarray(data.loanCellStarts[member], data.loanCellStarts[member + 1]), (cell) => (cell < 0 ? cell : start + cell));
}

function memberRole(member) {
  const role = data.loanRole[member], donor = data.languages[data.loanDonor[member]];
  if (role === RECEIVER && !isLoan(data.loanForm[member])) return tag("no loan", "decided");
  return tag([`source`, donor ? `loan from ${donor}` : "loan", "shared"][role]);
}

function loanTable(members, concept, isNarrow = false) {
  const rows = members.map(memberCells), layout = layoutOf(rows);
  return el("div.scroll", null, el("table.aligned", null, el("tbody", null, members.map((member, index) => {
    const entry = memberEntry(member), about = [memberRole(member), " ", meter(data.loanConfidence[member])];
    return item(wordLink(entry), [
      el("th", { scope: "row" }, languageName(entry), conceptOf(entry) !== concept && soft(` ‘${conceptName(entry)}’`), isNarrow && el("div", null, about)),
      el("td.sounds", null, inColumns(rows[index], layout)),
      !isNarrow && el("td.after", null, soft(data.families[memberLanguage(member)]), about),
    ].filter(Boolean));
  }))));
}

/** For the evidence on one word: it, its source, and a few words of the other families. */
function loanEvidence(entry) {
  const form = data.form[entry], members = loanGroupOf().get(form);
  if (!members || members.length < 2) return null;
  const family = (member) => data.family[memberLanguage(member)];
  const others = members.filter((m) => data.loanForm[m] !== form && (data.loanRole[m] !== SHARER || family(m) !== data.family[data.language[form]]));
  const shown = members.filter((member) => data.loanForm[member] === form || others.slice(0, 3).includes(member));
  return el("section", { id: "borrowed" },
    el("h3", null, members.some((member) => data.loanRole[member] === SOURCE) ? "Borrowing" : "Shared, in an unknown direction"),
    loanTable(shown, conceptOf(entry), true),
    shown.length < members.length && link(address("loans", { concept: data.conceptIds[conceptOf(entry)] }), `All ${members.length} words`));
}

/** The pairs of languages that a group joins: a donor with each receiver, or any two of different families. */
function* contactsIn(members) {
  for (const member of members) {
    const own = memberLanguage(member);
    if (data.loanRole[member] === RECEIVER) yield [data.loanDonor[member], own, true];
    if (data.loanRole[member] !== SHARER) continue;
    for (const other of members.filter((each) => data.loanRole[each] === SHARER).map(memberLanguage)) {
      if (other < own && (data.family[own] < 0 || data.family[other] !== data.family[own])) yield [other, own, false];
    }
  }
}

const contacts = once(() => {
  const found = new Map();
  for (const members of loanGroups()) for (const [first, second, isDirected] of contactsIn(members)) {
    const key = (Math.max(first, -1) * data.languages.length + second) * 2 + isDirected;
    if (!found.has(key)) found.set(key, { first, second, isDirected, groups: [] });
    if (found.get(key).groups.at(-1) !== members) found.get(key).groups.push(members);
  }
  return [...found.values()].sort((a, b) => b.groups.length - a.groups.length);
});

const contactLink = ({ first, second, isDirected }) => address("loans", { [isDirected ? "from" : "with"]: data.languageIds[first] ?? "?", to: data.languageIds[second] });
const contactNames = ({ first, second, isDirected }) => [data.languages[first] ?? soft("unknown"), isDirected ? " → " : " ↔ ", data.languages[second]];

addView("loans", data.loanForm.length > 0 && "Loans", () => {
  const hasLanguage = (language) => filter.language < 0 || language === filter.language;
  const shown = contacts().filter(({ first, second }) => hasLanguage(first) || hasLanguage(second));
  const table = list(["Languages", "Words"], shown, (each) => item(contactLink(each), [contactNames(each), el("td.number", null, number(each.groups.length))]));
  const words = el("section.pane", { id: "loan-groups" });
  const tally = (role) => data.loanRole.filter((each) => each === role).length;
  function show(terms) {
    const chosen = shown.find((each) => contactLink(each) === address("loans", { from: terms.from, with: terms.with, to: terms.to }));
    const concept = data.conceptIds.indexOf(terms.concept);
    const isWanted = (member) => hasLanguage(memberLanguage(member)) && (concept < 0 || data.concept[data.loanForm[member]] === concept);
    const groups = chosen?.groups ?? loanGroups().filter((members) => members.some(isWanted));
    const isShown = (member) => !chosen || data.loanRole[member] === SOURCE || [chosen.first, chosen.second].includes(memberLanguage(member));
    markCurrent(table, chosen ? contactLink(chosen) : "#none");
    fill(words, el("h3", null, chosen ? contactNames(chosen) : data.concepts[concept] ?? "All", " ", soft(count(groups.length, "group"))),
      list(null, groups, (members) => el("tr", null, el("td", null,
        el("h4", null, conceptName(memberEntry(members.at(-1)))), loanTable(members.filter(isShown), conceptOf(memberEntry(members.at(-1)))))), 20));
  }
  return {
    node: el("div.sheet", null, el("h2", null, "Loans"),
      el("p.soft", null, `${count(tally(RECEIVER), "loan")} (→), which exports and trees leave out, and ${count(tally(SHARER), "word")} shared in an unknown direction (↔), which they keep. A word with a confidence was inferred.`),
      el("div.controls", null, languageFilter()), el("div.pair.narrow", null, el("section", { id: "contacts" }, table), words)),
    rows: "#contacts .item",
    show,
  };
});
