// Plays a lesson beside page.js, which draws its kernels. Markup comes only from the page's own data, in which
// the author's text is already escaped; what the student types is only compared.
let lesson = null, at = 0, isSolved = false;
const solved = new Set();
const step = () => lesson.steps[at];

// A browser may keep no storage for a file.
function remember(read) {
  try {
    const key = `warpglass lesson ${lesson.name}`;
    if (read) JSON.parse(localStorage.getItem(key) ?? "[]").forEach((title) => solved.add(title));
    localStorage.setItem(key, JSON.stringify([...solved]));
  } catch { /* the progress lasts until the page closes */ }
}

async function showScene(scene, position) {
  document.querySelector("main").classList.toggle("text-only", !scene);
  byId("stage").hidden = !scene;
  byId("stage").innerHTML = scene ? lesson.kernels[scene.kernel] : "";
  for (const section of all("#stage .parts > section")) {
    section.hidden = !scene.sections.includes(section.id);
    section.style.order = scene.sections.indexOf(section.id);
  }
  all("#stage .parts").forEach((parts) => parts.hidden = [...parts.children].every((section) => section.hidden));
  const drawing = mountKernel(scene), request = requests;
  chooseLine(scene?.line ?? 0, null);
  await drawing;
  if (!shown || request !== requests || (position === undefined && scene.element.length === 0)) return;
  position ??= scene.element.reduce((sum, index, axis) => sum * shown.buffer.extents[axis] + index, 0);
  pin(shown.element.indexOf(position));
}

function showPlace() {
  byId("steps").replaceChildren(...lesson.steps.map((each, index) => make("button", {
    textContent: index + 1, className: solved.has(each.title) ? "solved" : "", ariaCurrent: index === at ? "step" : null,
    onclick: () => goTo(index),
  })));
  const isLast = at + 1 === lesson.steps.length;
  byId("back").disabled = at === 0;
  byId("reveal").hidden = isSolved;
  Object.assign(byId("next"), {
    textContent: isLast ? lesson.words.finished : isSolved ? lesson.words.next : lesson.words.skip,
    className: isSolved && !isLast ? "ready" : "", disabled: isLast, hidden: isLast && !isSolved,
  });
}

function markSolved() {
  isSolved = true;
  solved.add(step().title);
  remember(false);
}

function goTo(index) {
  at = index;
  isSolved = false;
  const {task, options, sources, before} = step();
  for (const part of ["title", "text", "question"]) byId(part).innerHTML = step()[part];
  const isTyped = task === "edit" && sources[0] !== sources[1];
  byId("asking").hidden = task === "read";
  byId("kind").textContent = lesson.words[task] ?? "";
  byId("options").replaceChildren(...options.map((innerHTML, option) =>
    make("button", {innerHTML, onclick: () => judge(option)})));
  Object.assign(byId("guess"), {hidden: task !== "predict", value: "", readOnly: false});
  Object.assign(byId("editor"), {hidden: !isTyped, value: sources[0] ?? ""});
  byId("editor").scrollTop = ((before?.line ?? 0) - 6) * parseFloat(getComputedStyle(byId("editor")).lineHeight);
  byId("check").hidden = task !== "predict" && !isTyped;
  byId("reply").hidden = true;
  if (task === "edit" && !isTyped) post("", lesson.words.unknown, {textContent: lesson.words.setting});
  if (task === "read") markSolved();
  showPlace();
  byId("guide").scrollTop = 0;
  scrollTo(0, 0);
  return showScene(before);
}

function post(className, heading, content) {
  Object.assign(byId("reply"), {className, hidden: false})
    .replaceChildren(make("h3", {textContent: heading}), make("div", content));
  byId("reply").scrollIntoView({block: "nearest"});
}

async function judge(answer, isGiven = false) {
  if (isSolved) return;
  const {task, replies, hint, after} = step(), reply = replies[answer], {words} = lesson;
  if (!reply) return post("wrong", words.wrong, hint ? {innerHTML: hint} : {textContent: words.other});
  const verdict = reply.isRight ? "right" : "wrong";
  if (task === "choose") byId("options").children[answer].className = verdict;
  post(verdict, words[isGiven ? "given" : verdict], {innerHTML: reply.html});
  if (!reply.isRight) return byId("guess").select();
  markSolved();
  showPlace();
  Object.assign(byId("guess"), {value: answer, readOnly: true});
  byId("check").hidden = true;
  byId("next").focus();
  const staysOnClick = task === "click" && after.element.length === 0 && after.buffer === step().before.buffer;
  await showScene(after, staysOnClick ? answer : undefined);
}

// Without comments, empty lines, the kind of quotes and the blanks that Python ignores.
const essence = (source) => source.split("\n").map((line) => line.replace(/#(?! warpglass:).*/, "").trimEnd())
  .filter(Boolean).map((line) => line.replaceAll("'", "\"").replace(/(?<=\S) +/g, "")).join("\n");

function check() {
  const {task, sources} = step(), {words} = lesson;
  if (task === "edit") {
    const known = sources.map(essence).indexOf(essence(byId("editor").value));
    return known >= 0 ? judge(known) : post("", words.unknown, {textContent: words.uncompiled});
  }
  const digits = byId("guess").value.normalize("NFKC").replace(/[, ]/g, "");
  return /^-?\d+$/.test(digits) ? judge(Number(digits)) : post("wrong", words.wrong, {textContent: words.digits});
}

onChoice = (buffer, position) => {
  if (isSolved || step().task !== "click") return;
  if (buffer === step().before.buffer) return judge(position);
  post("wrong", lesson.words.wrong, {textContent: lesson.words.elsewhere});
};
byId("check").onclick = check;
byId("guess").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();  // or it would also press Next, which a right answer focuses
  check();
};
byId("back").onclick = () => goTo(at - 1);
byId("next").onclick = () => goTo(at + 1);
byId("reveal").onclick = () => {
  byId("editor").value = step().sources[step().solution] ?? "";
  judge(step().solution, true);
};

const started = inflate(byId("lesson-data").textContent).json().then((data) => {
  lesson = data;
  remember(true);
  return goTo(Math.max(0, lesson.steps.findIndex((each) => !solved.has(each.title))));
});
