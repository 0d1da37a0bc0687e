// The dialogs before a correction. It vouches for whole sets, so they show each word that it would make a judgement.

const bystanders = (sets, moving) => [...new Set(sets)].flatMap(membersOf).filter((entry) => awaitsReview(entry) && !moving.includes(entry));

function bystanderList(entries) {
  return entries.length > 0 && [
    el("h4", null, `This also makes ${count(entries.length, "word")} your judgements`),
    [...Map.groupBy(entries, setOf)].map(([set, members]) => el("p", null, el("b", null, nameOfSet(set)), " ", parted(members.map(namedWord)))),
  ];
}

/** Asks first if that would vouch for words that are out of view. */
function moveToNewSet(entries) {
  const others = bystanders(entries.map(setOf), entries), run = () => move(entries, decided.nextSet);
  if (others.every(place.view.isOnScreen)) return run();
  const button = el("button.urgent", { autofocus: true, onclick: () => (close(), run()) }, "Move to a new set");
  const close = showDialog("chooser", `Move ${describeAll(entries)} to a new set`, el("div.bystanders", null, bystanderList(others)), button, " ");
}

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

/** `moving` is empty if the whole set of `entries` is to be joined with the chosen one. */
function chooseSet(title, entries, moving, sets, choose) {
  const ranked = byNearness(sets, entries), options = el("div.options"), preview = el("div.bystanders");
  const texts = new Map(ranked.map((set) => [set, foldName(`${nameOfSet(set)}|${membersOf(set).map(describe).join("|")}`)]));
  function offer(typed) {
    const terms = typed.split(/\s+/).map(foldName);
    const isNamed = (set) => lowered(nameOfSet(set)) === lowered(typed.trim());
    const found = ranked.filter((set) => terms.every((term) => texts.get(set).includes(term))).sort((a, b) => isNamed(b) - isNamed(a));
    fill(options, found.map((set) => el("button", { tabindex: -1, value: set, onmousemove: (event) => highlight(event.currentTarget), onclick: () => (close(), choose(set)) },
      el("b", null, nameOfSet(set)), el("span", null, someWords(membersOf(set))))));
    if (found.length) highlight(options.firstChild);
    else fill(preview, el("p.soft", null, "No set matches."));
  }
  function highlight(option) {
    if (option.hasAttribute("aria-current")) return;
    fill(preview, bystanderList(bystanders([+option.value, ...entries.map(setOf)], moving)));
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
    options, preview);
  offer("");
}
