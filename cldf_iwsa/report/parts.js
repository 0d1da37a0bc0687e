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

/** As `fill` with elements, but those that stay are not laid out again. */
function patch(node, children) {
  const wanted = new Set(children);
  for (const child of [...node.children]) if (!wanted.has(child)) child.remove();
  let next = node.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else node.insertBefore(child, next);
  }
  return node;
}

/** A function that calls `update` only if its arguments differ from the last ones. */
function onChange(update) {
  let last;
  return (...values) => {
    if (last !== (last = JSON.stringify(values))) update(...values);
  };
}

const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const soft = (...children) => el("span.soft", null, children);
const link = (hash, ...children) => el("a", { href: hash }, children);
const tag = (text, kind = "plain", title = false) => [" ", el(`span.tag.${kind}`, { title }, text)];
const parted = (items, separator = ", ") => items.map((each, index) => [index > 0 && separator, each]);

function meter(percent) {
  if (percent < 0) return null;
  return el("span.meter", null, el("i", { style: `--share:${percent}%` }), (percent / 100).toFixed(2));
}

/** A row that opens `hash` on a click or on Enter, and that j and k step through. */
function item(hash, cells, attributes) {
  function open(event) {
    if (!event.target.closest("a, button, input")) go(hash);
  }
  function onkeydown(event) {
    if (event.key === "Enter") open(event);
  }
  return el("tr.item", { tabindex: 0, "data-hash": hash, onclick: open, onkeydown, ...attributes },
    cells.map((cell) => (cell instanceof HTMLTableCellElement ? cell : el("td", null, cell))));
}

/** A table that draws its rows a page at a time. */
function list(header, items, draw, page = 100) {
  const body = el("tbody"), more = el("button.more", { onclick: () => extendTo(body.rows.length + page) });
  function extendTo(length) {
    for (const each of items.slice(body.rows.length, length)) body.append(draw(each));
    more.textContent = `Show more (${number(items.length - body.rows.length)} left)`;
    more.hidden = body.rows.length >= items.length;
  }
  extendTo(page);
  const head = header && el("thead", null, el("tr", null, header.map((name) => el("th", { scope: "col" }, name))));
  return Object.assign(el("div.scroll.paged", null, el("table.list", null, head, body), more), { extendTo });
}

function select(label, options, chosen, choose) {
  return el("select", { "aria-label": label, onchange: (event) => choose(event.target.value) },
    options.map(([value, text]) => el("option", { value, selected: value === chosen }, text)));
}

/** A field for one term of the address. */
function termField(term, label) {
  const oninput = (event) => amend({ [term]: event.target.value });
  return el("input", { type: "search", placeholder: label, "aria-label": label, value: place.terms[term] ?? "", oninput });
}

function markCurrent(container, hash) {
  const before = container.querySelector("[aria-current]");
  const node = container.querySelector(`[data-hash="${hash}"], [href="${hash}"]`);
  if (node === before) return node;
  before?.removeAttribute("aria-current");
  node?.setAttribute("aria-current", "true");
  node?.scrollIntoView({ block: "nearest" });
  return node;
}

/** A dialog that Esc or a click beside it closes. A modal one would have the whole page styled again. */
function showDialog(id, title, ...children) {
  const focused = document.activeElement, close = () => (dialog.remove(), focused.focus({ preventScroll: true }));
  const dialog = el("dialog", { id, popover: "auto", tabindex: -1, "aria-label": title },
    el("h2", null, title), children, el("button", { onclick: close }, "Close"));
  dialog.addEventListener("toggle", ({ newState }) => newState === "closed" && dialog.remove());
  document.body.append(dialog);
  dialog.showPopover();
  (dialog.querySelector("input, [autofocus]") ?? dialog).focus();
  return close;
}
