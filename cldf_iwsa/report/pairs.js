// Two languages' sound correspondences, and the words that attest one of them.

const pairChoice = { languages: null, least: 2, gaps: false, text: "" };

/** Neighbours in the tree who share about two thirds of their words have the most to show. */
function instructivePair() {
  const order = data.languageOrder;
  const pairs = range(1, order.length).map((place) => [order[place - 1], order[place]]);
  const miss = ([a, b]) => Math.abs(data.shared[a * data.languages.length + b] - 70);
  return pairs.sort((x, y) => miss(x) - miss(y))[0];
}

function pairView() {
  const heading = el("div"), table = el("section", { id: "correspondences" }), words = el("section", { id: "attesting" });
  let found = [], visible = [], shown = "";
  const base = () => `#pair/${pairChoice.languages.join("/")}`;
  const soundName = (index) => (index ? swatch(data.sounds[index], data.classOfType[data.soundOfType.indexOf(index)], 1) : el("span.sound", null, data.sounds[0]));

  function listCorrespondences() {
    const { least, gaps, text, languages } = pairChoice;
    visible = found.filter(({ sounds, words }) => words.length >= least && (gaps || !sounds.includes(0))
      && sounds.some((index) => data.sounds[index].normalize("NFD").includes(text.trim().normalize("NFD"))));
    const header = [...languages.map((language) => data.languages[language]), "Count", "Score", "Example"];
    fill(table,
      el("p.soft", null, `${number(visible.length)} of ${count(found.length, "correspondence")}. The score is the log of how much more often than by chance the two sounds meet.`),
      list(header, visible, (each) => item(`${base()}/${each.key}`, [
        ...each.sounds.map((index) => el("span", null, soundName(index))), each.words.length, each.score.toFixed(2),
        el("span.ipa", null, each.words[0].entries.map((entry) => spell(cellsOf(entry))).join(" : ")),
      ]), 400));
  }

  function attest(chosen) {
    if (!chosen) return fill(words);
    markCurrent(table, `${base()}/${chosen.key}`);
    return fill(words,
      el("h3", null, chosen.sounds.map((index, side) => [side > 0 && " : ", data.languages[pairChoice.languages[side]], " ", soundName(index)])),
      list(["Concept", ...pairChoice.languages.map((language) => data.languages[language])], chosen.words, ({ entries, column }) => {
        const rows = entries.map(cellsOf);
        const columns = range(0, rows[0].length).filter((each) => rows.some((cells) => cells[each] >= 0));
        return el("tr", null, el("td", null, link(wordLink(entries[0]), conceptName(entries[0]))),
          rows.map((cells) => el("td", null, el("span.word", null, columns.map((each) => {
            const node = sound(cells[each] ?? -1);
            node.classList.toggle("marked", each === column);
            return node;
          })))));
      }));
  }

  function controls() {
    const choose = (name, read) => ({ target }) => {
      pairChoice[name] = read(target);
      listCorrespondences();
      attest(visible[0]);
    };
    const languageChoice = (side) => select(side ? "Second language" : "First language", languageOptions(), pairChoice.languages[side], (value) => {
      const pair = pairChoice.languages.with(side, +value);
      go(`#pair/${(pair[0] === pair[1] ? pairChoice.languages.toReversed() : pair).join("/")}`);
    });
    return el("div.controls", null, languageChoice(0), languageChoice(1),
      el("input", { type: "search", size: 8, placeholder: "Sound", "aria-label": "Sound", value: pairChoice.text, oninput: choose("text", (box) => box.value) }),
      el("label", null, el("input", { type: "checkbox", checked: pairChoice.least === 1, onchange: choose("least", (box) => (box.checked ? 1 : 2)) }), " attested only once"),
      el("label", null, el("input", { type: "checkbox", checked: pairChoice.gaps, onchange: choose("gaps", (box) => box.checked) }), ` with ${data.sounds[0]}`));
  }

  return {
    node: el("div.sheet", null, el("h2", null, "Sound correspondences"), heading, el("div.pair", null, table, words)),
    show(first, second, key) {
      const isPair = first in data.languages && second in data.languages && first !== second;
      pairChoice.languages = isPair ? [+first, +second] : pairChoice.languages ?? instructivePair();
      if (shown !== base()) {
        shown = base();
        found = correspondences(...pairChoice.languages);
        fill(heading, controls(), el("p", null, describeShare(...pairChoice.languages)));
        listCorrespondences();
      }
      attest(found.find((each) => each.key === key) ?? visible[0]);
    },
  };
}
