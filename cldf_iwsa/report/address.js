// Every place has an address, such as `#concept?id=hand&word=German-hand`. It holds IDs, not positions,
// so it outlives a rebuild. How far the reader had come in it is kept in the browser's history.

const main = document.querySelector("main");
const VIEWS = new Map();
const KEPT_EVERYWHERE = ["language", "status", "queue"];
const place = { name: "", terms: {}, view: null };
const afterRender = [];

/**
 * With a title, a view gets a tab and a number key. `draw()` gives `{ node, show, keeps, rows }`:
 * `show(terms)` follows each change of the address or of the decisions, `keeps` names the terms that
 * links within the view leave as they are, and `rows` selects what j and k step through.
 */
function addView(name, title, draw) {
  VIEWS.set(name, { title, draw, lastTerms: {} });
}

function address(name, terms = {}) {
  const query = String(new URLSearchParams(Object.entries(terms).filter(([, value]) => value || value === 0)));
  return `#${name}${query && "?"}${query}`;
}

function parse(hash) {
  const [, name, query] = hash.match(/^#?([^?]*)\??(.*)$/);
  return { name: VIEWS.has(name) ? name : "overview", terms: Object.fromEntries(new URLSearchParams(query)) };
}

function go(hash, replace = false) {
  const { name, terms } = parse(hash);
  const kept = [...KEPT_EVERYWHERE, ...((name === place.name && place.view.keeps) || [])];
  const whole = address(name, { ...terms, ...Object.fromEntries(kept.map((key) => [key, terms[key] ?? place.terms[key]])) });
  if (!replace && whole !== address(place.name, place.terms)) {
    record();
    history.pushState(null, "", whole);
  }
  render(whole);
}

/** Change some terms of this place. An empty one is dropped. */
const amend = (terms) => render(address(place.name, { ...place.terms, ...terms }));

/** Back to where the reader last was in a view. */
function openView(name) {
  const terms = Object.entries(VIEWS.get(name).lastTerms).filter(([key]) => !KEPT_EVERYWHERE.includes(key));
  go(address(name, Object.fromEntries(terms)));
}

function render(hash = address(place.name, place.terms), anew = false) {
  const { name, terms } = parse(hash);
  document.querySelector("dialog")?.remove(); // What it offers may no longer hold.
  const field = document.activeElement.matches("main select") && document.activeElement.ariaLabel;
  anew ||= name !== place.name || terms.language !== place.terms.language || terms.status !== place.terms.status;
  Object.assign(place, { name, terms });
  VIEWS.get(name).lastTerms = terms;
  setFilter(terms);
  if (anew) fill(main, (place.view = VIEWS.get(name).draw()).node).scrollTop = 0;
  place.view.show?.(terms);
  if (field) main.querySelector(`select[aria-label="${field}"]`)?.focus();
  for (const update of afterRender) update();
  recordSoon();
}

const all = (selector) => [...main.querySelectorAll(selector)];
const scrollers = () => [main, ...all(".pane")];
const recording = { time: -Infinity, timer: 0 };

function record() {
  clearTimeout(recording.timer);
  recording.time = performance.now();
  history.replaceState({
    opened: all("details").map((each) => each.open),
    lengths: all(".paged").map((each) => each.querySelector("tbody").rows.length),
    focused: all(".item").indexOf(document.activeElement.closest(".item")),
    scrolled: scrollers().map((each) => [each.scrollLeft, each.scrollTop]),
  }, "", address(place.name, place.terms));
}

/** Browsers refuse more than 20 changes of the history in a second. */
function recordSoon() {
  clearTimeout(recording.timer);
  recording.timer = setTimeout(record, recording.time + 70 - performance.now());
}

/** On opening, reloading, Back and Forward. */
function arrive() {
  const state = history.state;
  render(location.hash, true);
  if (!state) return;
  all("details").forEach((each, index) => (each.open = state.opened[index]));
  all(".paged").forEach((each, index) => each.extendTo(state.lengths[index] ?? 0));
  all(".item")[state.focused]?.focus({ preventScroll: true });
  scrollers().forEach((each, index) => each.scrollTo(...(state.scrolled[index] ?? [0, 0])));
}
