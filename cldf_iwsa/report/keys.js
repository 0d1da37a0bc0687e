// The keyboard. Any key that is not listed here is left to the browser.

/** The neighbour of `from`, or the first item if `from` is not among them. */
const neighbourOf = (items, from, by) => items[items.includes(from) ? items.indexOf(from) + by : 0];

function stepRow(by) {
  const rows = all(place.view.rows ?? ".item").filter((row) => row.checkVisibility());
  const from = rows.find((row) => row === document.activeElement) ?? rows.find((row) => row.hasAttribute("aria-current"));
  const row = neighbourOf(rows, from, by);
  if (!row) return;
  row.focus();
  if (parse(row.dataset.hash).name === place.name) go(row.dataset.hash, true);
  if (row === rows.at(-1)) row.closest(".scroll").querySelector(".more:not([hidden])")?.click();
}

function stepConcept(by) {
  if (place.name !== "concept") openView("concept");
  else neighbourOf(all(".index a"), main.querySelector(".index [aria-current]"), by)?.click();
}

const tabbedViews = [...VIEWS].filter(([, { title }]) => title);
const pairOfKeys = (next, previous, help, step) => ({ help, runs: { [next]: () => step(1), [previous]: () => step(-1) } });
const oneKey = (key, help, run) => ({ help, runs: { [key]: run } });

const KEYS = {
  Reading: [
    { help: "the views", runs: Object.fromEntries(tabbedViews.map(([name], index) => [index + 1, () => openView(name)])) },
    oneKey("/", "search", () => (searchBox.focus(), searchBox.select())),
    pairOfKeys("j", "k", "next and previous word or row", stepRow),
    { help: "open it", runs: { Enter: null } },
    pairOfKeys("]", "[", "next and previous concept", stepConcept),
    { help: "next and previous concept of the queue", runs: { n: nextInQueue, p: previousInQueue } },
    oneKey("?", "these keys", showKeys),
    { help: "leave a field, or close this", runs: { Esc: null } },
  ],
  Deciding: [
    ...WORD_ACTIONS.map((action) => oneKey(action.key, action.help, () => actOnChosen(action))),
    oneKey("C", "confirm the concept", confirmConcept),
    oneKey("u", "undo", undo),
    oneKey("S", "save the corrections", save),
  ],
};
const RUN_OF_KEY = new Map(Object.values(KEYS).flat().flatMap(({ runs }) => Object.entries(runs)));

function showKeys() {
  showDialog("keys", "Keys", el("div.beside", null, Object.entries(KEYS).map(([title, keys]) => el("section", null,
    el("h3", null, title),
    el("dl", null, keys.map(({ help, runs }) => [el("dt", null, parted(Object.keys(runs).map((key) => el("kbd", null, key)), " ")), el("dd", null, help)]))))));
}

function leaveField(event) {
  const isSearch = event.key === "Enter" && event.target === searchBox;
  if (!(isSearch || event.key === "Escape" || (event.key === "Enter" && event.target.id === "note"))) return;
  event.preventDefault();
  event.target.blur();
  if (!isSearch) return render();
  showSearch();
  stepRow(1);
}

function onKey(event) {
  // On many keyboards a bracket needs AltGr, which counts as Ctrl and Alt together.
  if (event.metaKey || event.ctrlKey !== event.altKey || event.isComposing || document.querySelector(":popover-open")) return;
  if (event.target.matches("input[type=search], textarea, select")) return leaveField(event);
  // Caps Lock must not turn `c` for a set into `C` for its whole concept.
  const key = event.getModifierState("CapsLock") ? event.key[event.shiftKey ? "toUpperCase" : "toLowerCase"]() : event.key;
  const run = RUN_OF_KEY.get(key);
  if (!run) return;
  event.preventDefault();
  if (!event.repeat || "jk".includes(key)) run();
}
