"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const cssValue = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const make = (name, properties) => Object.assign(document.createElement(name), properties);

// ---- Listings
const grammars = {
  python: [/#.*/, /"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/,
    "and as assert break class continue def elif else False for from if import in is lambda None not or pass " +
    "return True while with"],
  cuda: [/\/\/.*/, /"(?:\\.|[^"\\\n])*"/,
    "asm auto bool break char const constexpr double else extern false float for if int long return short " +
    "struct template true typename unsigned using void volatile while"],
};
function colourListing(language) {
  const lines = all(`.${language} > div`);
  const text = lines.map((line) => line.textContent).join("\n");
  if (lines.length === 0 || text.length > 400000 || lines.some((line) => line.textContent.length > 4000)) return;
  const [comment, string, keywords] = grammars[language];
  const token = new RegExp(`(?<comment>${comment.source})|(?<string>${string.source})|` +
    `(?<keyword>\\b(?:${keywords.replaceAll(" ", "|")})\\b)|(?<number>\\b\\d[\\w.]*)|(?<call>\\b\\w+(?=\\())`, "g");
  lines.forEach((line) => line.replaceChildren());
  let row = 0, done = 0;
  const put = (piece, className) => piece.split("\n").forEach((textContent, index) => {
    row += index > 0;
    if (textContent) lines[row].append(className ? make("span", {className, textContent}) : textContent);
  });
  for (const match of text.matchAll(token)) {
    put(text.slice(done, match.index));
    put(match[0], Object.keys(match.groups).find((kind) => match.groups[kind]));
    done = match.index + match[0].length;
  }
  put(text.slice(done));
}

function chooseLine(line, origin) {
  all(".chosen").forEach((part) => part.classList.remove("chosen"));
  if (line <= 0) return;
  all(`[data-line="${line}"]`).forEach((part) => part.classList.add("chosen"));
  for (const listing of all(".listing")) {
    const first = listing.querySelector(".chosen");
    if (first && !listing.contains(origin)) listing.scrollTop = first.offsetTop - listing.clientHeight / 3;
  }
}
document.addEventListener("click", (event) => {
  const part = event.target.closest("[data-line]");
  if (part && getSelection().isCollapsed) {
    chooseLine(+part.dataset.line, part);
    followLine(+part.dataset.line);
  }
});

let sourceText = "";
function mountListings() {
  sourceText = all(".python > div").map((line) => line.textContent + "\n").join("");
  Object.keys(grammars).forEach(colourListing);
  for (const severity of ["error", "warning"]) {
    for (const card of all(`section:not([hidden]) > .is-${severity}`)) {
      document.querySelector(`.python > [data-line="${+card.dataset.line}"]`)?.classList.add(`has-${severity}`);
    }
  }
  byId("save")?.addEventListener("click", (event) => {
    const href = URL.createObjectURL(new Blob([sourceText], {type: "text/x-python"}));
    make("a", {href, download: event.target.dataset.name.replace(/(\.py)?$/, ".py")}).click();
  });
}

// ---- Layouts
let buffers = [], canvas = null, tip = null, shown = null, zoom = 1, hovered = -1, requests = 0;
let onChoice = () => {};  // gets the buffer's name and the position of an element that is clicked

function inflate(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

async function unpack(text) {
  const numbers = new Int32Array(await inflate(text).arrayBuffer());
  for (let at = 1; at < numbers.length; ++at) numbers[at] += numbers[at - 1];
  return numbers;
}

function showBuffer(view = 0) {
  const {pictures} = buffers[byId("buffer").selectedIndex];
  byId("view").replaceChildren(...pictures.map((picture) => make("option", {textContent: picture.title})));
  byId("view").selectedIndex = view;
  byId("view").hidden = canvas.hidden = pictures.length === 0;
  zoom = 1;
  return showPicture();
}

async function showPicture() {
  const request = ++requests;
  const buffer = buffers[byId("buffer").selectedIndex], picture = buffer.pictures[byId("view").selectedIndex];
  shown = null;
  hover(-1);
  byId("summary").textContent = [buffer.summary, picture?.note].filter(Boolean).join(" · ");
  byId("legend").replaceChildren(...(picture?.legend ?? []).map(([label, colour]) => {
    const entry = make("span"), swatch = make("i");
    swatch.style.background = colour;
    entry.append(swatch, label);
    return entry;
  }));
  if (!picture) return;
  const [element, thread, colour, holder, pattern, ...columns] = await Promise.all([picture.element, picture.thread,
    picture.colour, picture.holder, buffer.places.pattern, ...buffer.places.columns].map(unpack));
  if (request !== requests) return;
  shown = {buffer, picture, element, thread, colour, holder, pattern, columns};
  paint();
}

function followLine(line) {
  const viewOf = (buffer) => buffer.pictures.findIndex((picture) => picture.line === line);
  const index = buffers.findIndex((buffer) => buffer.line === line || viewOf(buffer) >= 0);
  if (line <= 0 || index < 0) return;
  byId("buffer").selectedIndex = index;
  return showBuffer(Math.max(0, viewOf(buffers[index])));
}

// The named buffer, or else the line's, in the arrangement that is asked for and at the line's access.
function showSubject({buffer, line, arrangement}) {
  const named = buffers.findIndex((each) => each.name === buffer);
  if (named >= 0) byId("buffer").selectedIndex = named;
  else followLine(line);
  const {pictures} = buffers[byId("buffer").selectedIndex];
  const fit = (picture) => 4 * (picture.arrangement === arrangement) + 2 * (line > 0 && picture.line === line) +
    (picture.line === pictures[0].line);
  const fits = pictures.map(fit);
  return showBuffer(Math.max(0, fits.indexOf(Math.max(...fits))));
}

function pin(cell) {
  shown.pinned = cell;
  paint();
}

function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140 ? "#14171c" : "#ffffff";
}

// Draws the picture once, off screen; hovering only adds to a copy of it.
function paint() {
  if (!shown || byId("layouts").hidden) return;
  const {picture, thread, colour} = shown, {rows, columns} = picture;
  const labels = [picture.rowLabels, picture.columnLabels].map((axis) => ({...axis, texts: axis.texts.split(" ")}));
  const [left, labelWidth] = labels.map((axis) => 10 + 6.5 * Math.max(...axis.texts.map((text) => text.length)));
  const top = 18, longest = 4096;
  const fitting = Math.min((byId("frame").offsetWidth - left - 18) / columns, 36);
  const width = Math.min(fitting * zoom, longest / columns);
  const height = Math.min(Math.max(Math.min(fitting, 400 / rows, 26), Math.min(fitting, 2)) * zoom, longest / rows);
  const scale = Math.min(devicePixelRatio, 2), snap = (length) => Math.round(length * scale) / scale;
  const box = (cell) => {
    const [row, column] = [Math.floor(cell / columns), cell % columns];
    const [x, y] = [snap(left + column * width), snap(top + row * height)], gap = Math.min(width, height) >= 8;
    return [x, y, snap(left + (column + 1) * width) - x - gap, snap(top + (row + 1) * height) - y - gap];
  };
  const size = {width: Math.ceil((left + columns * width + 2) * scale), height: Math.ceil((top + rows * height + 2) * scale)};
  const sheet = make("canvas", size), pen = sheet.getContext("2d");
  Object.assign(canvas, size).style.width = `${size.width / scale}px`;
  pen.scale(scale, scale);
  Object.assign(pen, {font: `10px ${cssValue("--mono")}`, textBaseline: "middle", textAlign: "center"});
  const colours = picture.colours.map((name) => name.startsWith("--") ? cssValue(name) : name), inks = colours.map(inkOn);
  for (let cell = 0; cell < colour.length; ++cell) {
    const [x, y, across, down] = box(cell);
    pen.fillStyle = colours[colour[cell]];
    pen.fillRect(x, y, across, down);
    if (thread[cell] >= 0 && height >= 11 && width >= 4 + 6 * String(thread[cell]).length) {
      pen.fillStyle = inks[colour[cell]];
      pen.fillText(thread[cell], x + across / 2, y + down / 2 + 0.5);
    }
  }
  if (shown.pinned >= 0) Object.assign(pen, {strokeStyle: cssValue("--text"), lineWidth: 3}).strokeRect(...box(shown.pinned));
  pen.fillStyle = cssValue("--faint");
  const label = ({step, texts}, pitch, room, draw) => {
    const every = 2 ** Math.max(0, Math.ceil(Math.log2(room / (pitch * step))));
    for (let at = 0; at < texts.length; at += every) draw(texts[at], at * step * pitch);
  };
  pen.textAlign = "right";
  label(labels[0], height, 14, (text, y) => pen.fillText(text, left - 6, top + y + Math.max(height / 2, 4)));
  pen.textAlign = "left";
  label(labels[1], width, labelWidth, (text, x) => pen.fillText(text, left + x + 1, 8));
  Object.assign(shown, {sheet, scale, box, left, top, width, height});
  hover(-1);
}

function describe(cell) {
  const {buffer, picture, element, holder, pattern, columns} = shown, at = element[cell];
  let rest = at, column = 0;
  const coordinates = [];
  for (let axis = buffer.extents.length - 1; axis >= 0; --axis) {
    coordinates.unshift(buffer.first[axis] + rest % buffer.extents[axis]);
    rest = Math.floor(rest / buffer.extents[axis]);
  }
  const place = buffer.places.patterns[pattern[at]].replaceAll("#", () => columns[column++][at]);
  return `${buffer.name}[${coordinates.join(", ")}]\n${picture.holders[holder[cell]]}\n${place}`;
}

// Veils all but what the same thread holds.
function hover(cell) {
  hovered = cell;
  tip.hidden = !shown?.sheet || cell < 0 || shown.element[cell] < 0;
  if (!shown?.sheet) return;
  const {sheet, scale, box, thread} = shown, pen = canvas.getContext("2d");
  pen.resetTransform();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(sheet, 0, 0);
  if (tip.hidden) return;
  pen.fillStyle = cssValue("--surface") + (thread[cell] >= 0 ? "a6" : "00");
  pen.fillRect(shown.left * scale - 1, shown.top * scale - 1, canvas.width, canvas.height);
  for (let other = 0; thread[cell] >= 0 && other < thread.length; ++other) {
    const area = thread[other] === thread[cell] && box(other).map((length) => length * scale);
    if (area && area[2] > 0 && area[3] > 0) pen.drawImage(sheet, ...area, ...area);
  }
  pen.scale(scale, scale);
  Object.assign(pen, {strokeStyle: cssValue("--text"), lineWidth: 2}).strokeRect(...box(cell));
  tip.textContent = describe(cell);
  const origin = canvas.getBoundingClientRect(), [x, y, across, down] = box(cell);
  tip.style.left = `${Math.max(4, Math.min(origin.left + x + across + 10, innerWidth - tip.offsetWidth - 20))}px`;
  const below = origin.top + y + down + 10;
  tip.style.top = `${below + tip.offsetHeight < innerHeight ? below : origin.top + y - tip.offsetHeight - 10}px`;
}

function cellAt(row, column) {
  const {rows, columns} = shown.picture;
  return row >= 0 && row < rows && column >= 0 && column < columns ? row * columns + column : -1;
}

function chooseCell(cell) {
  if (!shown || cell < 0 || shown.element[cell] < 0) return;
  onChoice(shown.buffer.name, shown.element[cell]);
}

function mountLayouts(subject) {
  buffers = JSON.parse(byId("layout-data")?.textContent ?? "[]");
  [canvas, tip, shown, hovered] = [byId("picture"), byId("tip"), null, -1];
  ++requests;
  if (buffers.length === 0) return;
  byId("buffer").append(...buffers.map((buffer) => make("option", {textContent: `${buffer.name} · ${buffer.scope}`})));
  byId("buffer").selectedIndex = Math.max(0, buffers.findIndex((buffer) => buffer.scope === "fragment"));
  byId("buffer").onchange = () => showBuffer();
  byId("view").onchange = showPicture;
  byId("zoom-in").onclick = () => paint(zoom = Math.min(zoom * 2, 16));
  byId("zoom-out").onclick = () => paint(zoom = Math.max(zoom / 2, 1));
  canvas.onpointermove = canvas.onpointerdown = (event) => {
    if (!shown) return;
    const cell = cellAt(Math.floor((event.offsetY - shown.top) / shown.height),
      Math.floor((event.offsetX - shown.left) / shown.width));
    if (cell !== hovered) hover(cell);
  };
  canvas.onmouseleave = canvas.onblur = () => hover(-1);
  canvas.onclick = () => chooseCell(hovered);
  canvas.onkeydown = (event) => {
    if (event.key === "Enter") {
      event.preventDefault();
      return chooseCell(hovered);
    }
    const move = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1]}[event.key];
    if (!move || !shown) return;
    event.preventDefault();
    const {columns} = shown.picture;
    const next = hovered < 0 ? 0 : cellAt(Math.floor(hovered / columns) + move[0], hovered % columns + move[1]);
    if (next >= 0) hover(next);
  };
  return subject ? showSubject(subject) : showBuffer();
}

// Call it again after another kernel's parts take the place of these.
function mountKernel(subject) {
  mountListings();
  return mountLayouts(subject);
}
mountKernel();
addEventListener("scroll", () => hovered >= 0 && hover(-1), true);
addEventListener("resize", paint);
matchMedia("(prefers-color-scheme: dark)").onchange = paint;
byId("theme").onclick = () => paint(document.documentElement.classList.toggle("flipped"));
