const one = selector => document.querySelector(selector);
const all = selector => [...document.querySelectorAll(selector)];
const note = one("#status"), mark = one("#mark"), comment = one("#comment");

function tell(words, isProblem) {
  note.className = isProblem ? "failed" : "";
  note.textContent = words;
}

async function send(content, failure = "Not saved.") {
  let problem = "mlevalkit mark is not running. Start it again.";
  try {
    const body = JSON.stringify(content);
    const reply = await fetch(location.pathname, {method: "POST", body, keepalive: true});
    if (reply.ok) return await reply.json();
    problem = await reply.text();
  } catch {}
  tell(`${failure} ${problem}`, true);
}

// One request at a time, so that an earlier entry never lands on a later one.
let queue = Promise.resolve();
const inTurn = work => queue = queue.then(work);

const ticked = () => all(".reusable :checked").map(box => box.closest("div").dataset.id);
const markNow = () => JSON.stringify([mark.value.trim(), ticked()]);
const saved = shown && {mark: markNow(), comment: comment.value};
const isUnsaved = () => shown && (markNow() !== saved.mark || comment.value !== saved.comment);

function showPoints(points) {
  const left = one("[aria-current] span");
  left.textContent = Number(left.textContent) + (points === null) - (shown.points === null);
  shown.points = points;
  one("#total").textContent = ticked().length && points !== null ? `with comments, ${points}` : "";
}

// A mark goes only once it is complete: on the way to 15, 1 is not a mark.
const save = ({withMark = true, settling = false} = {}) => inTurn(async () => {
  if (!shown) return true;
  const now = {mark: markNow(), comment: comment.value}, changes = {};
  if (now.comment !== saved.comment) changes.comment = now.comment;
  if (withMark && (now.mark !== saved.mark || (settling && mark.value.trim()))) {
    Object.assign(changes, {mark: mark.value, reused: ticked()});
  }
  if (!Object.keys(changes).length) return true;
  const reply = await send({spot: shown.spot, answer: shown.answer, seen: shown.seen, ...changes});
  if (!reply) return false;
  shown.seen = reply.seen;
  saved.comment = now.comment;
  if ("mark" in changes && !reply.problem) saved.mark = now.mark;
  showPoints(reply.points);
  const stands = reply.points === null ? "It has none yet." : `It is still ${reply.points}.`;
  if (reply.problem) tell(`Not saved. ${reply.problem} ${stands}`, true);
  else if (reply.notice) tell(reply.notice, true);
  else tell(markNow() === saved.mark ? "Saved" : "The comment is saved, and the mark not yet.");
  return !reply.problem && !reply.notice;
});

// Keys that are meant for the next answer must not reach this one while that page loads.
let isLeaving = false;
addEventListener("keydown", event => {
  if (isLeaving) { event.preventDefault(); event.stopPropagation(); }
}, {capture: true});

async function leaveFor(address, options) {
  isLeaving = true;
  if (await save(options)) location.href = address;
  else isLeaving = false;
}

async function saveReusable(row) {
  const [points, words] = [".points", ".words"].map(name => row.querySelector(name).value);
  isLeaving = true;
  const id = await inTurn(() => send({reusable: [shown.spot[0], row.dataset.id, points, words]}));
  if (id && !row.dataset.id) {  // a new comment goes to the answer that prompted it
    row.dataset.id = id;
    row.querySelector("label").innerHTML = '<input type="checkbox" checked>';
  }
  if (id && await save()) location.reload();
  else isLeaving = false;
}

if (shown) {
  let pause;
  showPoints(shown.points);
  mark.select();
  mark.oninput = () => tell("Press Enter to save the mark.");
  mark.onchange = event => { if (document.activeElement !== mark) save(); };
  mark.onkeydown = event => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (/^[a-z]$/.test(event.key)) all(".reusable [type=checkbox]")[event.key.charCodeAt() - 97]?.click();
    else if (event.key === "+") one('[data-id=""] .points')?.focus();
    else if (event.key === "Enter" && event.shiftKey) one("#previous")?.click();
    else return;
    event.preventDefault();
  };
  comment.oninput = () => {
    tell("Saving…");
    clearTimeout(pause);
    pause = setTimeout(() => save({withMark: false}), 300);
  };
  comment.onkeydown = event => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) one("form").requestSubmit();
  };
  one("form").onsubmit = event => {
    event.preventDefault();
    leaveFor(shown.next, {settling: shown.disputed});
  };
  for (const row of all(".reusable")) {
    row.onchange = event => { if (event.target.type === "checkbox") save(); };
    row.onkeydown = event => { if (event.key === "Enter") saveReusable(row); };
    // Going from its points to its words is still the same change.
    row.addEventListener("focusout", event => {
      const isChanged = [...row.querySelectorAll(".points, .words")].some(e => e.value !== e.defaultValue);
      if (isChanged && row.dataset.id && !isLeaving && !row.contains(event.relatedTarget)) saveReusable(row);
    });
  }
}
for (const link of all("header a")) {
  link.onclick = event => { event.preventDefault(); leaveFor(link.href); };
}
addEventListener("beforeunload", event => { if (isUnsaved()) { save(); event.preventDefault(); } });
// Back may bring a page out of the browser's memory, with marks that have changed since.
addEventListener("pageshow", event => { if (event.persisted) location.reload(); });

one("#finish").onclick = async () => {
  if (!await save()) return;
  const failure = "Not finished, though your marks are safe.";
  let reply = await send({finish: false}, failure);
  if (reply?.unmarked && confirm(`${reply.unmarked} answer(s) have no mark yet. Finish anyway?`)) {
    reply = await send({finish: true}, failure);
  }
  if (!reply?.said) return;
  const lines = ["Finished. You can close this page.", ...reply.said];
  document.body.replaceChildren(...lines.map(
    line => Object.assign(document.createElement("p"), {textContent: line})));
};
