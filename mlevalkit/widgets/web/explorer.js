// Makes a widget's picture follow its sliders. Nothing is computed here: given the number of each
// slider's stop, `findFrame` returns (or promises) the {svg, readout} that Python drew for it.
function connectExplorer(view, findFrame) {
  const sliders = [...view.querySelectorAll("input[type=range]")];
  const stops = () => sliders.map((slider) => slider.valueAsNumber);
  let waiting = false;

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
    view.querySelector(".mk-layer").innerHTML = frame.svg;
    view.querySelector(".mk-readout").textContent = frame.readout;
    waiting = false;
    if (String(asked) !== String(stops())) follow();
  }

  nameStops();
  view.addEventListener("input", follow);
}
