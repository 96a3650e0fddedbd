// A page opened from a folder may not read other pages, so its search has no excerpts.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// Sphinx marks the words that were searched for. Go to the passage that has the most of them.
function showBestMatch() {
  const words = new Map();
  for (const mark of document.querySelectorAll("article span.highlighted")) {
    const passage = mark.closest("p, li, td, pre, h1, h2, h3") ?? mark;
    words.set(passage, (words.get(passage) ?? new Set()).add(mark.textContent.toLowerCase()));
  }
  const [best] = [...words.keys()].sort((a, b) => words.get(b).size - words.get(a).size);
  if (!best || location.hash) return;
  for (let box = best; (box = box.parentElement.closest("details")); ) box.open = true;
  best.scrollIntoView({ block: "center", behavior: "instant" });
}
addEventListener("load", () => setTimeout(showBestMatch, 50));

// Only now is the site's address known, so it is put into a notebook's set-up cell on download.
addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-wheel]");
  if (!link || location.protocol === "file:") return;
  event.preventDefault();
  const wheel = new URL(link.dataset.wheel, location.href);
  const name = wheel.pathname.split("/").pop();
  const text = (await (await fetch(link.href)).text()).replace(name, wheel.href);
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: link.download }).click();
});

const isCut = (box) => box.scrollWidth > box.clientWidth + 1;

function shrinkToFit(box) {
  box.style.zoom = "";
  for (const zoom of [0.9, 0.8, 0.72]) {
    if (isCut(box) || [...box.children].some(isCut)) box.style.zoom = zoom;
  }
}

// Whatever is too wide is turned on its side if it is a question's rows of data, or made a little
// smaller. If it is still too wide, it says so.
function showWhatIsCut() {
  for (const table of document.querySelectorAll(".mk-study table")) {
    if (isCut(table) && table.rows[0].cells[1]?.textContent === "#1") table.classList.add("mk-turned");
  }
  const boxes = ".mk-study table, .output, .output pre, .formula, .table-wrapper, .math-wrapper, .mk-stage";
  for (const box of document.querySelectorAll(boxes)) {
    if (box.matches(".output, .formula, .mk-study table")) shrinkToFit(box);
    const note = box.previousElementSibling?.matches(".mk-more") && box.previousElementSibling;
    if (note && !isCut(box)) note.remove();
    if (!note && isCut(box)) {
      box.insertAdjacentHTML("beforebegin", '<p class="mk-more">Scroll sideways for the rest →</p>');
    }
  }
}
addEventListener("DOMContentLoaded", () => {
  const watcher = new ResizeObserver(() => requestAnimationFrame(showWhatIsCut));
  for (const part of document.querySelectorAll("article, .mk-question")) watcher.observe(part);
});

// The home page's map counts right answers straight from the record, so that it needs no Python.
addEventListener("pageshow", () => {
  const cards = [...document.querySelectorAll(".mk-map > a")];
  if (!cards.length) return;
  const [tried, right] = [new Set(), new Set()];
  for (const line of mkPython.record().split("\n").filter(Boolean)) {
    const { question, correct, kind } = JSON.parse(line);
    tried.add(question);
    if (correct && kind !== "copied") right.add(question);
  }
  let furthest;
  for (const card of cards) {
    const ids = card.dataset.questions.split(" ");
    if (!ids.some((id) => tried.has(id))) continue;
    const [value, max] = [ids.filter((id) => right.has(id)).length, ids.length];
    const bar = Object.assign(document.createElement("progress"), { max, value });
    card.lastElementChild.replaceChildren(bar, `${value} of ${max} answered right${value === max ? " ✓" : ""}`);
    card.classList.toggle("mk-done", value === max);
    furthest = (value === max && cards[cards.indexOf(card) + 1]) || card;
  }
  if (!furthest) return;
  const textContent = `Go on with ${furthest.firstElementChild.textContent}`;
  Object.assign(document.querySelector(".mk-start"), { href: furthest.href, textContent });
});
