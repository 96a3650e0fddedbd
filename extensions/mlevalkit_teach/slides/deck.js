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
  if (sheet.children.length > 1 && !sheet.querySelector(".widget") && !fits(sheet)) {
    const count = chooseBreak(sheet, slide.matches(".question"));
    const next = slide.cloneNode(true);
    next.querySelector(".sheet").replaceChildren(...[...sheet.children].slice(count));
    slide.after(next);
    if (next.querySelector(".sheet > .fragment:first-child")) showAtOnce(next.querySelectorAll(".fragment"));
    repeatResult(sheet, next.querySelector(".sheet"));
    slide.classList.remove("question");
    next.classList.remove("answer", "title");
    split(slide);
    split(next);
  } else if (!sheet.querySelector(".widget, figure")) {
    sheet.classList.add("roomy");
    sheet.classList.toggle("roomy", fits(sheet) && !wraps(sheet));
  }
  slide.style.display = "";
}

function moveSlider(slider, stop) {
  slider.value = stop;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
}

// A slider keeps the arrow keys. For any other, it gives up the focus, so that the deck acts on it.
function connectWidgets() {
  addEventListener("keydown", ({ target, key }) => {
    if (target.matches("input") && !/^(Arrow|Tab|Shift|Home|End)/.test(key)) target.blur();
  }, true);
  for (const slider of document.querySelectorAll("[data-opens] input")) {
    const stop = JSON.parse(slider.closest("[data-opens]").dataset.opens)[slider.getAttribute("aria-label")];
    if (stop) moveSlider(slider, JSON.parse(slider.dataset.names).indexOf(stop));
  }
  Reveal.on("slidechanged", ({ previousSlide, currentSlide }) => {
    document.activeElement.blur();
    if (!currentSlide.matches(".answer") || !previousSlide) return;
    const before = previousSlide.querySelectorAll("input"); // the answer goes on from the question
    currentSlide.querySelectorAll("input").forEach((slider, place) => {
      moveSlider(slider, before[place]?.value ?? slider.value);
    });
  });
}

// The speaker's view shows the deck in a frame. A slider moves there and for the room together.
function shareSliders(findSpeaker) {
  const sliders = [...document.querySelectorAll(".slides input")];
  const other = () => (parent === window ? findSpeaker()?.frames[0] : parent.opener);
  addEventListener("input", ({ target, isTrusted }) => {
    if (isTrusted) other()?.postMessage({ slider: sliders.indexOf(target), stop: target.value }, "*");
  });
  addEventListener("message", ({ data }) => {
    if (sliders[data?.slider]) moveSlider(sliders[data.slider], data.stop);
  });
}

// The speaker's view outlives a reload, but would go on showing this deck after a link to another.
// So it closes then, and opens again at the first key: a browser allows no new window before that.
function keepSpeakerInStep() {
  const SPEAKING = "mlevalkit-speaking"; // a window's name outlives its page, even in a folder
  let speaker;
  addEventListener("message", (event) => {
    if (String(event.data).includes('"namespace":"reveal-notes"')) speaker = event.source;
  });
  shareSliders(() => speaker);
  addEventListener("click", ({ target }) => {
    if (!target.closest('a[href$=".html"]') || !speaker || speaker.closed) return;
    window.name = SPEAKING;
    speaker.close();
  });
  if (window.name !== SPEAKING) return;
  addEventListener("keydown", () => {
    window.name = "";
    Reveal.getPlugin("notes").open();
  }, { once: true });
}

async function start() {
  await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const styles = ["", "italic", "600", "italic 600"];
  await Promise.allSettled(styles.map((style) => document.fonts.load(`${style} 1em "Source Sans Pro"`)));
  document.querySelector(".slides").style.width = "1280px";
  document.querySelectorAll(".slides > section").forEach(split);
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
    plugins: [RevealNotes],
  });
  connectWidgets();
  keepSpeakerInStep();
}

start();
