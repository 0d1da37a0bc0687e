// The bars above and below the views, and the start.

const searchBox = document.getElementById("search"), tabs = document.querySelector("header nav"), footer = document.querySelector("footer");
const message = el("span", { id: "message", role: "status" }), progress = el("span", { id: "progress" }), position = el("b", { id: "position" });
const undoButton = keyButton("Undo", "u", undo), saveButton = keyButton("Save corrections", "S", save), saved = el("span", { id: "unsaved" });
const queueButtons = [keyButton("Previous", "p", previousInQueue), keyButton("Next", "n", nextInQueue)];

const announce = (text = "") => Object.assign(message, { textContent: text, title: text });
const showSearch = () => go(address("search", { for: searchBox.value }), place.name === "search");

function updateHeader() {
  markCurrent(tabs, address(place.name));
  const typed = place.name === "search" ? place.terms.for ?? "" : "";
  if (searchBox.value !== typed) searchBox.value = typed;
}

function updateFooter() {
  const last = journal.steps.at(-1), index = placeInQueue();
  fill(position, index < 0 ? "Queue" : `Queue: ${number(index + 1)} of ${number(reviewQueue().length)}`);
  fill(progress, queueProgress());
  for (const node of [position, progress, ...queueButtons]) node.hidden = !data.queue.length;
  queueButtons[0].disabled = index <= 0;
  announce(last?.text);
  undoButton.disabled = !last;
  saveButton.disabled = !decided.concepts.size;
  saveButton.classList.toggle("urgent", hasWorkToLose());
  fill(saved, hasWorkToLose() ? (storage.works ? "Not saved" : "Not saved, and this browser keeps nothing") : decided.concepts.size > 0 && "Saved");
}

const hasWorkToLose = () => isUnsaved() && decided.concepts.size > 0;

function followLink(event) {
  const anchor = event.target.closest("a[href^='#']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (tabs.contains(anchor)) openView(parse(anchor.hash).name);
  else go(anchor.getAttribute("href"));
}

fill(tabs, tabbedViews.map(([name, { title }]) => link(address(name), title)));
fill(footer, position, queueButtons, progress, message, saved, undoButton, saveButton);
afterRender.push(updateHeader, updateFooter);
searchBox.addEventListener("input", showSearch);
document.getElementById("show-keys").addEventListener("click", showKeys);
document.addEventListener("keydown", onKey);
document.addEventListener("click", followLink);
for (const type of ["scroll", "click", "focusin"]) main.addEventListener(type, recordSoon, true);
addEventListener("popstate", arrive);
for (const type of ["storage", "focus"]) addEventListener(type, () => restore() && render());
addEventListener("beforeunload", (event) => hasWorkToLose() && event.preventDefault());
history.scrollRestoration = "manual";
arrive();
