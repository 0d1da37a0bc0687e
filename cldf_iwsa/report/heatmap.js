// The languages' shares of cognates. A large map scrolls under its names, beside a small one of the whole.

const NAMES_WIDTH = Math.min(130, 16 + 8 * Math.max(...data.languages.map((name) => name.length)));
const LEAST_CELL = 12, LEAST_NUMBERED_CELL = 22, WHOLE_SIDE = 220;
const cellSide = Math.max(LEAST_CELL, Math.min(44, Math.floor(440 / data.languages.length)));
const isMapLarge = cellSide * data.languages.length > 440;

function describeShare(a, b) {
  const percent = shareOf(a, b), pair = `${data.languages[a]} and ${data.languages[b]}`;
  if (percent < 0) return `${pair} have no judged concept in common.`;
  if (data.sharesMorphemes) return `${pair} share ${percent} % of their morphemes, as a mean over the concepts that both have.`;
  return `${pair} have cognates for ${percent} % of the concepts that both have.`;
}

function shareColour(percent) {
  return percent < 0 ? [240, 228, 66] : [[244, 8], [248, 48], [251, 107]].map(([low, high]) => low + ((high - low) * percent) / 100);
}

/** One pixel for each two languages. */
const mapPixels = once(() => {
  const order = data.languageOrder, image = new ImageData(order.length, order.length);
  const colours = range(-1, 101).map((percent) => [...shareColour(percent), 255]);
  order.forEach((a, row) => order.forEach((b, column) => image.data.set(colours[shareOf(a, b) + 1], 4 * (row * order.length + column))));
  return image;
});

function mapCanvas(side, label) {
  const size = data.languages.length;
  const canvas = el("canvas", { width: size, height: size, style: `width:${side}px;height:${side}px`, role: "img", "aria-label": label });
  canvas.getContext("2d").putImageData(mapPixels(), 0, 0);
  return canvas;
}

function mapNumbers() {
  const order = data.languageOrder;
  return el("div.numbers", null, order.map((a) => order.map((b) =>
    el(shareOf(a, b) > 55 ? "span.light" : "span", null, shareOf(a, b) < 0 ? "?" : shareOf(a, b)))));
}

/** Shows which part of the map is in view, and goes to the part that is clicked. */
function wholeMap(map) {
  const canvas = mapCanvas(WHOLE_SIDE, "The whole heat map"), frame = el("div.frame");
  const scale = WHOLE_SIDE / (cellSide * data.languages.length);
  const inView = () => [map.clientWidth - NAMES_WIDTH, map.clientHeight - NAMES_WIDTH];
  const centreOn = (x, y) => map.scrollTo(x - inView()[0] / 2, y - inView()[1] / 2);
  function drawFrame() {
    const [left, top, width, height] = [map.scrollLeft, map.scrollTop, ...inView()].map((length) => `${length * scale}px`);
    Object.assign(frame.style, { left, top, width, height });
  }
  function findLanguage(language) {
    const place = data.languageOrder.indexOf(+language);
    for (const names of map.querySelectorAll(".names")) {
      [...names.children].forEach((name, index) => name.classList.toggle("found", index === place));
    }
    if (place >= 0) centreOn((place + 0.5) * cellSide, (place + 0.5) * cellSide);
  }
  map.onscroll = drawFrame;
  new ResizeObserver(drawFrame).observe(map);
  canvas.onclick = ({ offsetX, offsetY }) => centreOn(offsetX / scale, offsetY / scale);
  return el("div.whole", null, el("div", null, canvas, frame), el("p.soft", null, "The whole map. Click to go to a part."),
    select("Find a language", [[-1, "Find a language"], ...languageOptions()], -1, findLanguage));
}

function heatMap() {
  const order = data.languageOrder;
  const canvas = mapCanvas(cellSide * order.length, "Heat map of shared cognates. The view Correspondences gives each pair's share.");
  const names = (kind) => el(`div.names.${kind}`, null, order.map((each) => el("div", { title: data.languages[each] }, data.languages[each])));
  const map = el("div.map.pane", { tabindex: 0, style: `--cell:${cellSide}px;--size:${order.length};--names:${NAMES_WIDTH}px` },
    el("div.grid", null, el("div.corner"), names("columns"), names("rows"),
      el("div.cells", null, canvas, cellSide >= LEAST_NUMBERED_CELL && mapNumbers())));
  const hint = "Point at a cell to read it; click for its sound correspondences.";
  const reading = el("p.soft.reading", null, hint);
  function pairAt({ offsetX, offsetY }) {
    const pair = [offsetY, offsetX].map((offset) => order[Math.floor(offset / cellSide)]);
    return pair.includes(undefined) || pair[0] === pair[1] ? null : pair;
  }
  canvas.onmousemove = (event) => fill(reading, pairAt(event) ? describeShare(...pairAt(event)) : hint);
  canvas.onclick = (event) => pairAt(event) && go(pairLink(pairAt(event)));
  const key = el("p.soft", null, "0 %", el("span.ramp"), `100 % of the ${data.sharesMorphemes ? "morphemes in the " : ""}concepts that both have`,
    data.shared.includes(-1) && "; yellow: none in common");
  return [key, reading, el("div.maps", null, map, isMapLarge && wholeMap(map))];
}
