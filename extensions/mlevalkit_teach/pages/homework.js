const $ = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const CODE = HOMEWORK.notebook.metadata.mlevalkit.assignment;
const sections = all("section[data-id]");
const drawings = new Map(); // by its box's line, the function that redraws it
let student, typedId;

// As coursework.py's digest_of. Letter by letter, this folds case as Python does.
function digestOf(id) {
  const fold = (letter) => (letter === "ı" ? letter : letter.toLowerCase().toUpperCase().toLowerCase());
  // From js-sha256: a browser's own is missing on a page that is served over plain HTTP.
  return sha256(`${CODE}/${[...id.normalize("NFC")].map(fold).join("").trim()}`).slice(0, 8);
}
const studentCalled = (id) => HOMEWORK.students.find((each) => each.digests.includes(digestOf(id)));

// Each answer is stored apart, so two open tabs never undo each other's work.
const keyFor = (name) => `mlevalkit/${CODE}/${name === "id" ? "" : student.digests[0]}/${name}`;
function recall(name) {
  if (HOMEWORK.is_preview) return null;
  try {
    return localStorage.getItem(keyFor(name));
  } catch {
    return null;
  }
}
function keep(name, value) {
  if (HOMEWORK.is_preview) return;
  try {
    localStorage.setItem(keyFor(name), value);
  } catch {
    $("#problem").textContent = "This browser cannot keep your answers here. Download them before you leave the page.";
    onbeforeunload = (event) => event.preventDefault();
  }
}

const fields = () => all("main [name]");
const isTicked = (field) => ["radio", "checkbox"].includes(field.type);
function valueOf(name) {
  const own = fields().filter((field) => field.name === name);
  return own.filter((field) => !isTicked(field) || field.checked).map((field) => field.value).join(",");
}
const answers = () => Object.fromEntries(fields().map(({ name }) => [name, valueOf(name)]));

function fillIn(find) {
  for (const field of fields()) {
    const value = find(field.name);
    if (typeof value !== "string") continue;
    if (isTicked(field)) field.checked = value.split(",").includes(field.value);
    else field.value = value;
    drawings.get(field)?.(value);
  }
  showStatus();
}

function showQuestion(section, { words, options, boards, folded, tables }) {
  const { id } = section.dataset;
  $(".words", section).innerHTML = HOMEWORK.texts[words];
  for (const href of tables) {
    const link = make("a", { href, download: "", textContent: `Download your ${href.split("/").pop()}` });
    $(".extras", section).appendChild(make("p")).append(link);
  }
  for (const [title, text] of folded) {
    $(".folded", section).append(make("details", { innerHTML: `<summary>${title}</summary>${HOMEWORK.texts[text]}` }));
  }
  for (const [name, spec] of Object.entries(boards)) {
    const box = $(`.box[data-name="${name}"]`, section);
    const line = $("input", box);
    Object.assign(box, { board: spec }).prepend(make("div"));
    drawings.set(line, mountDrawing(box.firstChild, spec, "", (value) => {
      Object.assign(line, { value }).dispatchEvent(new Event("input", { bubbles: true }));
    }));
  }
  for (const box of all(".options", section).map((each) => each.parentNode)) {
    const { name, control } = box.dataset;
    for (const [value, text] of options[name]) {
      const label = make("label", { className: "option", innerHTML: HOMEWORK.texts[text] });
      label.prepend(make("input", { type: control === "ticks" ? "checkbox" : "radio", name: `${id} ${name}`, value }));
      $(".options", box).append(label);
    }
  }
}

function enter(id) {
  student = HOMEWORK.is_preview ? HOMEWORK.students[0] : studentCalled(id);
  $("#problem").textContent = student ? "" : `“${id}” is not on the class list. Check it. If it is right, tell your instructor.`;
  if (!student) return;
  keep("id", ($("#name").textContent = typedId = id.trim()));
  sections.forEach((section, at) => showQuestion(section, student.questions[at]));
  [$("#who").hidden, $("main").hidden] = [true, false];
  fillIn(recall);
  markWideTables();
}

// A tablet shows no scroll bar, so a student could count only the columns in view.
function markWideTables() {
  for (const table of all(".words table")) table.classList.toggle("wide", table.scrollWidth > table.clientWidth + 1);
}

const typedIn = (box) => valueOf(`${box.closest("section").dataset.id} ${box.dataset.name}`).trim();
const keyedBoxes = (section) => all(".box", section).filter((box) => box.dataset.key);

// An answer that has several boxes. Those with the same key give a list.
function dictFrom(boxes) {
  const given = {};
  for (const box of boxes) {
    const { key, control } = box.dataset;
    const value = control === "ticks" ? typedIn(box).split(",").filter(Boolean) : typedIn(box);
    given[key] = key in given ? [given[key], value].flat() : value;
  }
  return given;
}

// The Python that gives a question's answer to the grader, or nothing if it has none.
function codeFor(section) {
  const { id, function: name } = section.dataset;
  const check = (answer) => `check("${id}", ${answer})`;
  if (keyedBoxes(section).some(typedIn)) return check(JSON.stringify(dictFrom(keyedBoxes(section))));
  const typed = valueOf(`${id} answer`).trim();
  if (typed) return check(JSON.stringify(typed));
  const box = $(".code", section);
  if (!box || box.value.trim() === box.defaultValue.trim()) return "";
  const code = box.value.replace(/[“”]/g, '"').replace(/[‘’]/g, "'").replace(/\u00a0/g, " "); // a tablet's own
  return `${name ? "" : "answer = ...\n"}${code}\n\n\n${check(name || "answer")}`;
}

// What the marker could not read. The box that is being typed in is left alone until a pause.
function doubtAbout(box) {
  const { pattern, advice, key } = box.dataset;
  const typed = typedIn(box);
  if (typed && box.board) return lackInDrawing(box.board, typed);
  if (typed && !new RegExp(pattern).test(typed)) return advice;
  const share = (each) => parseFloat(typedIn(each).replace(",", ".").replace("−", "-")) / (typedIn(each).endsWith("%") ? 100 : 1);
  const before = box.previousElementSibling;
  return key && before?.dataset.key === key && share(before) > share(box) ? "Put the low end first." : "";
}
let pause;
function showDoubts() {
  for (const doubt of all(".doubt")) doubt.textContent = doubtAbout(doubt.parentNode);
}

function showStatus() {
  clearTimeout(pause);
  pause = setTimeout(showDoubts, 700);
  const unread = sections.filter((section) => all(".box", section).some(doubtAbout)).map((section) => section.dataset.id);
  const missing = sections.flatMap((section) => {
    const { id } = section.dataset;
    const isFilled = (box) => typedIn(box) || "optional" in box.dataset;
    const isWhole = !$(".box", section) || (codeFor(section) && keyedBoxes(section).every(isFilled));
    const reason = $('[name$="reason"]', section);
    return [...(isWhole ? [] : [id]), ...(reason && !reason.value.trim() ? [`${id} (in words)`] : [])];
  });
  const downloaded = recall("downloaded");
  const since = downloaded === JSON.stringify(answers()) ? `Your browser was asked to save these answers. Check that you have ${typedId}.ipynb.` : "You have changed an answer since your last download.";
  const problems = [missing.length && `Still to answer: ${missing.join(", ")}.`, unread.length && `Cannot be read: ${unread.join(", ")}.`];
  $("#status").textContent = `${problems.filter(Boolean).join(" ") || "Every question has an answer."} ${downloaded ? since : ""}`;
}

function download() {
  const notebook = structuredClone(HOMEWORK.notebook);
  const add = (cell_type, source, id = `cell-${notebook.cells.length}`) => {
    const run = cell_type === "code" ? { outputs: [], execution_count: null } : {};
    notebook.cells.push({ cell_type, id, metadata: {}, source, ...run });
  };
  add("code", student.setUp);
  for (const section of sections) {
    const { id } = section.dataset;
    add("markdown", `## ${$("h2", section).textContent}`);
    if ($(".box", section)) add("code", codeFor(section) || `check("${id}", ...)`);
    if ($('[name$="reason"]', section)) add("markdown", valueOf(`${id} reason`), `reason-${id.replace(".", "-")}`);
  }
  Object.assign(notebook.metadata.mlevalkit, { student: typedId, typed: answers() });
  $("#text").value = JSON.stringify(notebook, null, 1);
  $("#framed").hidden = top === self;
  const file = new Blob([$("#text").value], { type: "application/octet-stream" });
  make("a", { href: URL.createObjectURL(file), download: `${typedId}.ipynb` }).click();
  keep("downloaded", JSON.stringify(answers()));
  showStatus();
}

async function takeEarlier({ target }) {
  const stamp = await target.files[0].text().then((text) => JSON.parse(text).metadata.mlevalkit).catch(() => null);
  target.value = "";
  if (!stamp?.typed || stamp.assignment !== CODE || studentCalled(String(stamp.student)) !== student) {
    $("#status").textContent = "That is not a file that you downloaded from this page. Nothing was changed.";
  } else if (!fields().some(({ name }) => recall(name)) || confirm("Replace the answers on this page with those in the file?")) {
    fillIn((name) => stamp.typed[name]);
    for (const [name, value] of Object.entries(answers())) keep(name, value);
  }
}

// A tablet has no Tab key, so a new line keeps its indent, and a colon deepens it.
function indent(event) {
  const box = event.target;
  if (event.inputType !== "insertLineBreak" || !box.matches(".code")) return;
  const line = box.value.slice(0, box.selectionStart - 1).split("\n").pop();
  const spaces = line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
  box.setRangeText(spaces, box.selectionStart, box.selectionStart, "end");
}

$("#who").onsubmit = (event) => {
  event.preventDefault();
  enter($("#student").value);
};
$("main").oninput = (event) => {
  if (!event.target.name) return;
  indent(event);
  drawings.get(event.target)?.(event.target.value);
  keep(event.target.name, valueOf(event.target.name));
  showStatus();
};
$("#leave").onclick = () => {
  const isSafe = !fields().some(({ name }) => recall(name)) || recall("downloaded") === JSON.stringify(answers());
  const warning = `This removes ${typedId}'s answers from this device, and they have not been downloaded. To download them first, press Cancel.`;
  if (!isSafe && !confirm(warning)) return;
  try {
    for (const name of ["id", "downloaded", ...Object.keys(answers())]) localStorage.removeItem(keyFor(name));
  } catch {} // then nothing was kept
  location.reload();
};
$("#download").onclick = download;
$("#earlier").onchange = takeEarlier;
onresize = markWideTables;
onstorage = () => student && fillIn(recall);
if (HOMEWORK.is_preview) all(".for-students").forEach((part) => (part.hidden = true));
if (HOMEWORK.is_preview || recall("id")) enter(recall("id") ?? "");
