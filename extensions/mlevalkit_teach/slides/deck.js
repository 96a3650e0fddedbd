// Splits each over-full slide, then starts reveal.js. It is done here, not when building, because
// only the browser that shows a deck knows how much room its fonts take. Nothing is shrunk.

const TALLEST_TABLE = 560; // pixels: this leaves room for a heading

function fits(sheet) {
  const room = sheet.getBoundingClientRect();
  const blocks = [...sheet.children];
  const figures = blocks.filter((block) => block.matches("figure"));
  return (
    (figures.length < 2 || !figures.some((figure) => figure.matches(".beside"))) &&
    sheet.scrollWidth <= sheet.clientWidth &&
    blocks.every((block) => block.getBoundingClientRect().bottom <= room.bottom + 0.5)
  );
}

// A heading stays with what follows it, and code with its output, wherever there is room.
function isGoodBreak(before, after) {
  return !before.matches("h1, h2, h3, h4, .asked") && !after.matches(".output");
}

// How many blocks stay on the slide. A question is split from its end instead, so that as much
// as possible of what it asks about is still in view when it is asked.
function chooseBreak(sheet, fromEnd) {
  const blocks = [...sheet.children];
  const breaks = [...blocks.keys()].slice(1);
  const possible = (fromEnd ? breaks : breaks.reverse()).filter((count) => {
    sheet.replaceChildren(...(fromEnd ? blocks.slice(count) : blocks.slice(0, count)));
    return fits(sheet);
  });
  sheet.replaceChildren(...blocks);
  return possible.find((count) => isGoodBreak(blocks[count - 1], blocks[count])) ?? possible[0] ?? 1;
}

const showAtOnce = (steps) => steps.forEach((step) => step.classList.remove("fragment"));

// Words about a table or a figure need it in view, so it is shown again if there is room.
function repeatResult(sheet, following) {
  const result = sheet.lastElementChild;
  if (!result.matches(".output, figure") || following.querySelector(".code, .output, figure")) return;
  following.prepend(result.cloneNode(true));
  showAtOnce(following.querySelectorAll(".fragment"));
  if (!fits(following)) following.firstElementChild.remove();
}

function repeatHeading(sheet, next) {
  const following = next.querySelector(".sheet");
  if (!sheet.firstElementChild.matches("h3") || !next.isConnected) return;
  next.style.display = "block";
  following.prepend(sheet.firstElementChild.cloneNode(true));
  if (!fits(following)) following.firstElementChild.remove();
  next.style.display = "";
}

function halveIfLong(table) {
  const rows = [...table.tBodies[0].rows];
  if (table.offsetHeight <= TALLEST_TABLE || rows.length < 2) return;
  const rest = table.cloneNode(true);
  rest.tBodies[0].replaceChildren(...rows.slice(Math.ceil(rows.length / 2)));
  table.after(rest);
  [table, rest].forEach(halveIfLong);
}

// Whether a printed line would be broken in two, which spoils its columns.
function wraps(sheet) {
  return [...sheet.querySelectorAll(".output pre")].some((printed) => {
    const lines = printed.textContent.trimEnd().split("\n").length;
    return printed.offsetHeight > (lines + 0.5) * parseFloat(getComputedStyle(printed).lineHeight);
  });
}

function split(slide) {
  const sheet = slide.querySelector(".sheet");
  slide.style.display = "block";
  sheet.querySelectorAll(":scope > table").forEach(halveIfLong);
  if (sheet.children.length > 1 && !slide.matches(".claim") && !sheet.querySelector(".widget") && !fits(sheet)) {
    const count = chooseBreak(sheet, slide.matches(".question"));
    const next = slide.cloneNode(true);
    next.querySelector(".sheet").replaceChildren(...[...sheet.children].slice(count));
    slide.after(next);
    if (count === 1 && sheet.firstElementChild.matches("h3")) slide.remove(); // no room for a heading
    if (next.querySelector(".sheet > .fragment:first-child")) showAtOnce(next.querySelectorAll(".fragment"));
    repeatResult(sheet, next.querySelector(".sheet"));
    slide.classList.remove("question");
    next.classList.remove("answer", "title");
    if (slide.isConnected) split(slide);
    split(next);
    repeatHeading(sheet, next);
  } else if (!sheet.querySelector(".widget, .board, figure")) {
    sheet.classList.add("roomy");
    sheet.classList.toggle("roomy", fits(sheet) && !wraps(sheet));
  }
  slide.style.display = "";
}

function setInput(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

const opensAt = (slide) => slide.querySelector("[data-opens]")?.dataset.opens;

// A slider or a drawing keeps the arrow keys. For any other, it gives up the focus, so that the deck acts on it.
function connectWidgets() {
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (!target.matches("input, .board svg") || /^(Arrow|Tab|Shift|Home|End|Backspace)/.test(key)) return;
    target.blur();
    if (!target.matches("svg")) return;
    event.stopPropagation(); // or the drawing would swallow it
    document.body.dispatchEvent(new KeyboardEvent("keydown", event));
  }, true);
  for (const slider of document.querySelectorAll("[data-opens] input")) {
    const stop = JSON.parse(slider.closest("[data-opens]").dataset.opens)[slider.getAttribute("aria-label")];
    if (stop) setInput(slider, JSON.parse(slider.dataset.names).indexOf(stop));
  }
  Reveal.on("slidechanged", ({ previousSlide, currentSlide }) => {
    document.activeElement.blur();
    if (!currentSlide.matches(".answer") || previousSlide !== currentSlide.previousElementSibling) return;
    if (opensAt(currentSlide) !== opensAt(previousSlide)) return;
    const before = previousSlide.querySelectorAll("input"); // the room's guess stays beside the truth
    currentSlide.querySelectorAll("input").forEach((input, place) => {
      setInput(input, before[place]?.value ?? input.value);
    });
  });
}

function connectBoards() {
  for (const board of document.querySelectorAll(".board")) {
    const input = board.querySelector("input");
    const show = mountDrawing(board, JSON.parse(board.dataset.spec), "", (line) => setInput(input, line));
    input.addEventListener("input", () => show(input.value));
    board.dataset.preventSwipe = "";
  }
}

// A slide of words alone has its section's last result over them, if there is room.
function repeatResults() {
  let last;
  for (const slide of document.querySelectorAll(".slides > section:not(.claim)")) {
    const sheet = slide.querySelector(".sheet");
    const results = sheet.querySelectorAll(":scope > :is(.output, figure)");
    if (last?.closest("section").dataset.section !== slide.dataset.section) last = null;
    if (last && !sheet.querySelector(".code, .output, figure, .widget, table, .math.block")) {
      const copy = last.cloneNode(true);
      showAtOnce([copy, ...copy.querySelectorAll(".fragment")]);
      slide.style.display = "block";
      sheet.firstElementChild.matches("h3, .asked") ? sheet.firstElementChild.after(copy) : sheet.prepend(copy);
      if (!fits(sheet)) sheet.classList.remove("roomy");
      if (!fits(sheet)) copy.remove();
      slide.style.display = "";
    }
    last = results[results.length - 1] ?? last;
  }
}

async function start() {
  await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const styles = ["", "italic", "600", "italic 600"];
  await Promise.allSettled(styles.map((style) => document.fonts.load(`${style} 1em "Source Sans Pro"`)));
  document.querySelector(".slides").style.width = "1280px";
  document.querySelectorAll(".slides > section").forEach(split);
  repeatResults();
  connectBoards();
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    controls: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    showNotes: isSpeaker,
    scrollActivationWidth: null,
  });
  connectWidgets();
  connectSpeaker();
}

start();
