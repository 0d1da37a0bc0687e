// Addresses and keys. Every place has an address, so Back and bookmarks work.

const VIEWS = { overview: overviewView, concept: conceptView, pair: pairView, review: reviewView, search: searchView };
const main = document.querySelector("main"), searchBox = document.getElementById("search");
const tabs = [...document.querySelectorAll("header nav a")], keysDialog = document.getElementById("keys");
const current = { name: "", view: null, hash: null, reviewed: -1 };

function render(anew = false) {
  const [wanted, ...parts] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(VIEWS, wanted) ? wanted : "overview";
  const field = document.activeElement.matches("main select") && document.activeElement.ariaLabel;
  if (anew || name !== current.name) {
    Object.assign(current, { name, view: VIEWS[name]() });
    fill(main, current.view.node).scrollTop = 0;
    markCurrent(document.querySelector("header nav"), `#${name}`);
  }
  current.hash = location.hash;
  current.view.show?.(...parts);
  if (name === "concept" && reviewQueue().includes(+parts[1])) current.reviewed = +parts[1];
  if (field) main.querySelector(`select[aria-label="${field}"]`)?.focus();
}

function go(hash, replace = false) {
  if (replace) location.replace(hash);
  else location.hash = hash;
  render();
}

/** The neighbour of `from`, or the first item if `from` is not among them. */
const step = (items, from, by) => items[items.includes(from) ? items.indexOf(from) + by : 0];

function stepRow(by) {
  const rows = [...main.querySelectorAll(current.name === "concept" ? ".sets .item" : ".item")].filter((row) => row.checkVisibility());
  const from = rows.find((row) => row === document.activeElement) ?? rows.find((row) => row.hasAttribute("aria-current"));
  const row = step(rows, from, by);
  row?.focus();
  if (row?.dataset.hash.startsWith(`#${current.name}/`)) go(row.dataset.hash, true);
  if (row && row === rows.at(-1)) row.closest(".scroll").querySelector(".more:not([hidden])")?.click();
}

function stepConcept(by) {
  if (current.name !== "concept") return go("#concept");
  const links = [...main.querySelectorAll(".index a")];
  return step(links, main.querySelector(".index [aria-current]"), by)?.click();
}

function stepQueue(by) {
  const entry = step(reviewQueue().filter(filter.hasLanguage), current.reviewed, by);
  if (entry === undefined) return;
  go(wordLink(entry));
  if (filter.passes(entry)) return;
  filter.status = "all words";
  render(true);
}

const KEYS = {
  ...Object.fromEntries(tabs.map((tab, place) => [place + 1, () => go(tab.hash)])),
  "/": () => (searchBox.focus(), searchBox.select()),
  "?": () => keysDialog.showModal(),
  j: () => stepRow(1), k: () => stepRow(-1),
  "]": () => stepConcept(1), "[": () => stepConcept(-1),
  n: () => stepQueue(1), p: () => stepQueue(-1),
};

document.onkeydown = (event) => {
  // On many keyboards a bracket needs AltGr, which counts as Ctrl and Alt together.
  if (event.metaKey || event.ctrlKey !== event.altKey || keysDialog.open) return;
  if (event.target.matches("input[type=search], select")) {
    if (event.key === "Escape") event.target.blur();
    else if (event.key === "Enter" && event.target === searchBox) (go("#search"), stepRow(1));
    else return;
  } else if (Object.hasOwn(KEYS, event.key)) KEYS[event.key]();
  else return;
  event.preventDefault();
};
searchBox.oninput = () => go("#search");
document.getElementById("show-keys").onclick = KEYS["?"];
window.onhashchange = () => current.hash === location.hash || render();
render();
