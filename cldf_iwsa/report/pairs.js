// Two languages' sound correspondences, and the words that attest one of them.

const pairLink = ([a, b], [from, to] = []) => address("pair", { first: data.languageIds[a], second: data.languageIds[b], from: data.sounds[from], to: data.sounds[to] });

/** Counted as `attested.py` counts them for the CSV. Loans, and what an expert has bracketed, do not count. */
function correspondences(first, second) {
  const found = new Map(), totals = [new Map(), new Map()];
  let all = 0;
  for (const members of setMembers()) {
    const [ours, theirs] = [first, second].map((l) => members.filter((e) => languageOf(e) === l && !data.loan[data.form[e]]));
    const seen = new Set();
    for (const a of ours) for (const b of theirs) {
      const cells = cellsOf(a), facing = cellsOf(b), asides = [cells, facing].map(bracketed);
      cells.forEach((position, column) => {
        const sounds = [soundAt(position), soundAt(facing[column] ?? -1)], key = sounds.join("-");
        if (key === "0-0" || asides.some((isAside) => isAside[column]) || seen.has(`${key} ${column}`)) return;
        seen.add(`${key} ${column}`);
        if (!found.has(key)) found.set(key, { sounds, words: [] });
        found.get(key).words.push({ entries: [a, b], column });
        sounds.forEach((sound, side) => totals[side].set(sound, (totals[side].get(sound) ?? 0) + 1));
        all++;
      });
    }
  }
  for (const each of found.values()) {
    const [a, b] = each.sounds;
    each.score = Math.log((each.words.length * all) / (totals[0].get(a) * totals[1].get(b)));
  }
  return [...found.values()].sort((a, b) => b.words.length - a.words.length || b.score - a.score);
}

/** Neighbours in the tree who share about two thirds of their words have the most to show. */
function instructivePair() {
  const order = data.languageOrder;
  const pairs = range(1, order.length).map((place) => [order[place - 1], order[place]]);
  const miss = (pair) => Math.abs(shareOf(...pair) - 70);
  return pairs.sort((x, y) => miss(x) - miss(y))[0];
}

function soundName(index) {
  return index ? swatch(data.sounds[index], data.classOfType[data.soundOfType.indexOf(index)], 1) : el("span.sound", null, data.sounds[0]);
}

function pairControls(pair) {
  const languageChoice = (side) => select(side ? "Second language" : "First language", languageOptions(), pair[side], (value) => {
    const chosen = pair.with(side, +value);
    go(pairLink(chosen[0] === chosen[1] ? pair.toReversed() : chosen));
  });
  const box = (term, text) => el("label", null,
    el("input", { type: "checkbox", checked: term in place.terms, onchange: ({ target }) => amend({ [term]: target.checked && "yes" }) }), text);
  return el("div.controls", null, languageChoice(0), languageChoice(1), termField("sound", "Sound"),
    box("once", " attested only once"), box("gaps", ` with ${data.sounds[0]}`));
}

function attestingWords(pair, { sounds, words }) {
  return [
    el("h3", null, parted(sounds.map((index, side) => [data.languages[pair[side]], " ", soundName(index)]), " : ")),
    list(["Concept", ...pair.map((language) => data.languages[language])], words, ({ entries, column }) => {
      const rows = entries.map(cellsOf), columns = usedColumns(rows);
      return item(wordLink(entries[0]), [conceptName(entries[0]), ...rows.map((cells, side) => {
        const aligned = alignedSounds(cells, columns);
        aligned[columns.indexOf(column)].classList.add("marked");
        return el("a.word", { href: wordLink(entries[side]) }, aligned);
      })]);
    }),
  ];
}

addView("pair", "Correspondences", () => {
  const heading = el("div"), table = el("section", { id: "correspondences" }), words = el("section.pane", { id: "attesting" });
  let found = [], visible = [];
  const showPair = onChange((pair) => {
    found = correspondences(...pair);
    fill(heading, pairControls(pair), el("p", null, describeShare(...pair)));
  });
  const showTable = onChange((pair, typed, withSingle, withGaps) => {
    const matches = data.sounds.map((name) => (typed ? matchSound(name, typed) : EXACT));
    const match = ({ sounds }) => Math.min(...sounds.map((index) => matches[index]));
    visible = found.filter((each) => (withSingle || each.words.length > 1) && (withGaps || !each.sounds.includes(0)) && match(each) < NO_MATCH)
      .sort((a, b) => match(a) - match(b));
    fill(table,
      el("p.soft", null, `${number(visible.length)} of ${count(found.length, "correspondence")}. The score is the log of how much more often than by chance the two sounds meet.`),
      list([...pair.map((language) => data.languages[language]), "Count", "Score", "Example"], visible, (each) => item(pairLink(pair, each.sounds), [
        ...each.sounds.map((index) => el("span", null, soundName(index))), each.words.length, each.score.toFixed(2),
        el("span.ipa", null, each.words[0].entries.map((entry) => spell(cellsOf(entry))).join(" : ")),
      ]), 400));
  });
  return {
    node: el("div.sheet", null, el("h2", null, "Sound correspondences"), heading, el("div.pair", null, table, words)),
    keeps: ["sound", "once", "gaps"],
    rows: "#correspondences .item",
    show({ first, second, from, to, sound = "", once, gaps }) {
      const named = [first, second].map((id) => data.languageIds.indexOf(id));
      const pair = named.includes(-1) || first === second ? instructivePair() : named;
      showPair(pair);
      showTable(pair, sound.trim(), once, gaps);
      const chosen = visible.find(({ sounds }) => data.sounds[sounds[0]] === from && data.sounds[sounds[1]] === to) ?? visible[0];
      if (chosen) markCurrent(table, pairLink(pair, chosen.sounds));
      fill(words, chosen && attestingWords(pair, chosen));
    },
  };
});
