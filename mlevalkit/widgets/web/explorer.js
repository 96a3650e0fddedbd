// Makes a widget's picture follow its sliders. Nothing is computed here: given the number of each
// slider's stop, `findFrame` returns (or promises) the {svg, readout} that Python drew for it.
function connectExplorer(view, findFrame) {
  const sliders = [...view.querySelectorAll("input[type=range]")];
  const stops = () => sliders.map((slider) => slider.valueAsNumber);
  let waiting = false;

  // A clip path that is defined on a hidden slide does not clip, so each copy names its own.
  const own = `w${(connectExplorer.count = (connectExplorer.count ?? 0) + 1)}`;
  const withOwnIds = (svg) => svg.replace(/( id="|url\(#|href="#)/g, `$1${own}`);

  function nameStops() {
    for (const slider of sliders) {
      const name = JSON.parse(slider.dataset.names)[slider.valueAsNumber];
      slider.previousElementSibling.textContent = name;
      slider.setAttribute("aria-valuetext", name);
    }
  }

  // One request at a time, then straight to the latest stops, so a fast drag builds no queue.
  async function follow() {
    nameStops();
    if (waiting) return;
    waiting = true;
    const asked = stops();
    const frame = await findFrame(asked);
    for (const layer of view.querySelectorAll(".mk-layer")) layer.innerHTML = withOwnIds(frame.svg);
    view.querySelector(".mk-readout").textContent = frame.readout;
    waiting = false;
    if (String(asked) !== String(stops())) follow();
  }

  for (const layer of view.querySelectorAll(".mk-layer")) layer.innerHTML = withOwnIds(layer.innerHTML);
  nameStops();
  view.addEventListener("input", follow);
  connectGrip(view, (wanted) => {
    for (const [number, stop] of Object.entries(wanted)) {
      if (sliders[number].valueAsNumber === stop) continue;
      sliders[number].value = stop;
      sliders[number].dispatchEvent(new Event("input", { bubbles: true }));
    }
  });
}

// A press or a drag in a chart gives, by slider, the stop that is nearest to the pointer.
function connectGrip(view, moveTo) {
  function follow({ target, pointerId, clientX, clientY }) {
    if (!target.matches(".mk-grip") || !target.hasPointerCapture(pointerId)) return;
    const { left, bottom, width, height } = target.getBoundingClientRect();
    const pointer = [(clientX - left) / width, (bottom - clientY) / height];
    const stops = JSON.parse(target.dataset.moves).map(([slider, shares], side) => {
      const distances = shares.map((share) => Math.abs(share - pointer[side]));
      return [slider, distances.indexOf(Math.min(...distances))];
    });
    moveTo(Object.fromEntries(stops));
  }
  view.addEventListener("pointerdown", (event) => {
    if (!event.target.matches(".mk-grip") || event.button) return;
    event.preventDefault(); // or the drag would select text
    event.target.setPointerCapture(event.pointerId);
    follow(event);
  });
  view.addEventListener("pointermove", follow);
}

// Joins a widget to its table of frames, in which each piece of SVG is stored once.
function connectTable(name, { pieces, frames }) {
  for (const view of document.querySelectorAll(`.mk-explorer[data-name=${name}]:not([data-live])`)) {
    view.dataset.live = "";
    connectExplorer(view, (stops) => {
      const [readout, numbers] = frames[stops.join(",")];
      return { readout, svg: numbers.map((number) => pieces[number]).join("") };
    });
    if (view.closest("article")) stackWhenNarrow(view);
  }
}

// On a phone, each panel is shown through a window of its own, one under another.
function stackWhenNarrow(view) {
  const stage = view.querySelector(".mk-stage");
  const narrow = matchMedia("(max-width: 40em)");

  function windowOn(picture, [left, top, width, height]) {
    const [panel, frame] = [document.createElement("div"), document.createElement("div")];
    const inches = width * view.dataset.inches;
    panel.className = "mk-panel";
    frame.style.cssText = `aspect-ratio: calc(var(--shape) * ${width / height}); max-width: ${80 * inches}px`;
    picture.style.cssText = `position: absolute; width: ${100 / width}%;
      left: ${(-100 * left) / width}%; top: ${(-100 * top) / height}%`;
    panel.append(frame);
    frame.append(picture);
    return panel;
  }

  function layOut() {
    const picture = stage.querySelector(".mk-picture");
    picture.style.cssText = "";
    const panels = JSON.parse(view.dataset.panels);
    const windows = panels.map((panel) => windowOn(picture.cloneNode(true), panel));
    stage.replaceChildren(...(narrow.matches ? windows : [picture]));
  }

  narrow.addEventListener("change", layOut);
  layOut();
}
