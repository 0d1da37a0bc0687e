// Pieces that the views share. Text enters the page only as text nodes and attribute values.

function el(tag, attributes, ...children) {
  const [name, ...classes] = tag.split("."), node = document.createElement(name);
  if (classes.length) node.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (key.startsWith("on")) node[key] = value;
    else if (value !== false) node.setAttribute(key, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const soft = (...children) => el("span.soft", null, children);
const link = (hash, ...children) => el("a", { href: hash }, children);
const wordLink = (entry) => `#concept/${conceptOf(entry)}/${entry}`;
const languageName = (entry) => data.languages[languageOf(entry)];
const conceptName = (entry) => data.concepts[conceptOf(entry)];
const setName = (entry) => data.sets[data.set[entry]] ?? "unjudged";
const plainWord = (entry) => el("span.ipa", null, spell(cellsOf(entry)));
const fold = (text) => text.normalize("NFD").replace(/[\p{M}\p{Lm}\s]/gu, "").toLowerCase();

function meter(percent) {
  if (percent < 0) return null;
  return el("span.meter", null, el("i", { style: `--share:${percent}%` }), (percent / 100).toFixed(2));
}

const confidenceMeter = (entry) => meter(data.confidence[entry] / 10);

function tags(entry) {
  return [
    data.doubt[entry] > 0 && [" ", el("span.tag.doubt", null, "doubtful")],
    disputed().has(entry) && [" ", el("span.tag.doubt", null, "≠ experts")],
  ];
}

function swatch(text, soundClass, weight, title = false) {
  const style = `--colour:${data.classes[soundClass][1]};--weight:${weight.toFixed(2)}`;
  return el("span.sound", { style, title }, text);
}

function sound(position) {
  if (position < 0) return el("span.sound.gap", null, "–");
  const soundClass = data.classOfType[data.segments[position]], information = data.information[position];
  const [faint, full] = data.shading;
  const weight = information < 0 ? 0.3 : Math.min(1, Math.max(0, (information - faint) / (full - faint)));
  const title = data.classes[soundClass][0] + (information < 0 ? "" : `; ${(information / 10).toFixed(1)} nats`);
  return swatch(textAt(position), soundClass, weight, title);
}

const colouredWord = (entry) => el("span.word", null, cellsOf(entry).filter((p) => p >= 0).map(sound));

function legend() {
  return el("div.legend", null,
    data.classes.map(([name], index) => swatch(name, index, 1)),
    el("span", null, soft("information:"), ["low", "mid", "high"].map((name, step) => swatch(name, 2, step / 2))));
}

/** A row that opens `hash` on a click or on Enter, and that j and k step through. */
function item(hash, cells, attributes) {
  const open = (event) => event.target.closest("a") || go(hash);
  const onkeydown = (event) => event.key === "Enter" && open(event);
  return el("tr.item", { tabindex: 0, "data-hash": hash, onclick: open, onkeydown, ...attributes },
    cells.map((cell) => (cell instanceof HTMLTableCellElement ? cell : el("td", null, cell))));
}

/** A table that draws its rows a page at a time. */
function list(header, items, draw, page = 100) {
  const body = el("tbody"), more = el("button.more", { onclick: extend });
  function extend() {
    body.append(...items.slice(body.rows.length, body.rows.length + page).map(draw));
    more.textContent = `Show more (${number(items.length - body.rows.length)} left)`;
    more.hidden = body.rows.length >= items.length;
  }
  extend();
  const head = header && el("thead", null, el("tr", null, header.map((name) => el("th", { scope: "col" }, name))));
  return el("div.scroll", null, el("table.list", null, head, body), more);
}

function select(label, options, chosen, choose) {
  return el("select", { "aria-label": label, onchange: (event) => choose(event.target.value) },
    options.map(([value, text]) => el("option", { value, selected: value === chosen }, text)));
}

const languageOptions = once(() => [...data.languages.entries()].sort((a, b) => a[1].localeCompare(b[1])));

function languageFilter() {
  return select("Language", [[-1, "all languages"], ...languageOptions()], filter.language, (value) => {
    filter.language = +value;
    render(true);
  });
}

function statusFilter() {
  return select("Status", Object.keys(STATUSES).map((name) => [name, name]), filter.status, (value) => {
    filter.status = value;
    render(true);
  });
}

function markCurrent(container, hash) {
  container.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const node = container.querySelector(`[data-hash="${hash}"], [href="${hash}"]`);
  node?.setAttribute("aria-current", "true");
  node?.scrollIntoView({ block: "nearest" });
  return node;
}
