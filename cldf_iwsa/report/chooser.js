// The dialog that asks for one of a concept's sets.

/** The sets that these words are nearest to come first, and then the largest. */
function byNearness(sets, entries) {
  const nearness = new Map();
  for (const entry of entries) {
    const rival = data.rival[entry] < 0 ? [] : [[sibling(entry, data.rival[entry]), data.rivalProbability[entry]]];
    for (const [other, percent] of [...nearestTo(entry), ...rival]) {
      nearness.set(setOf(other), Math.max(percent, nearness.get(setOf(other)) ?? 0));
    }
  }
  return sets.toSorted((a, b) => (nearness.get(b) ?? -1) - (nearness.get(a) ?? -1) || membersOf(b).length - membersOf(a).length);
}

function chooseSet(title, entries, sets, choose) {
  const ranked = byNearness(sets, entries), options = el("div.options");
  const texts = new Map(ranked.map((set) => [set, foldName(`${nameOfSet(set)}|${membersOf(set).map(describe).join("|")}`)]));
  function offer(typed) {
    const terms = typed.split(/\s+/).map(foldName);
    const isNamed = (set) => lowered(nameOfSet(set)) === lowered(typed.trim());
    const found = ranked.filter((set) => terms.every((term) => texts.get(set).includes(term))).sort((a, b) => isNamed(b) - isNamed(a));
    fill(options, found.map((set) => el("button", { tabindex: -1, onclick: () => (close(), choose(set)) },
      el("b", null, nameOfSet(set)), el("span", null, someWords(membersOf(set), 5)))));
    if (found.length) highlight(options.firstChild);
    else fill(options, el("p.soft", null, "No set matches."));
  }
  function highlight(option) {
    options.querySelector("[aria-current]")?.removeAttribute("aria-current");
    option.setAttribute("aria-current", "true");
    option.scrollIntoView({ block: "nearest" });
  }
  function onkeydown(event) {
    const current = options.querySelector("[aria-current]");
    if (event.key === "Enter") current?.click();
    else if (event.key === "ArrowDown" && current?.nextSibling) highlight(current.nextSibling);
    else if (event.key === "ArrowUp" && current?.previousSibling) highlight(current.previousSibling);
    else return;
    event.preventDefault();
  }
  const label = "Find a set by a word, a language or its ID";
  const close = showDialog("chooser", title,
    el("input", { type: "text", placeholder: label, "aria-label": label, oninput: (event) => offer(event.target.value), onkeydown }),
    options, el("p.soft", null, "All words of both sets then count as your judgements."));
  offer("");
}
