// The speaker's window is the same page with its notes on show, so it can be reloaded. The two
// windows tell each other their state, and the later change wins: a reloaded one has made none.
const SPEAKER = "mlevalkit-speaker"; // a window's name outlives its page, even in a folder
const isSpeaker = window.name === SPEAKER;

function connectSpeaker() {
  const page = location.href.split(/[?#]/)[0];
  const inputs = [...document.querySelectorAll(".slides input")];
  let other = isSpeaker ? opener : null;
  let [changed, adopting] = [0, false];

  function tell(more) {
    const values = inputs.map((input) => input.value);
    other?.postMessage({ [SPEAKER]: { page, changed, values, place: Reveal.getState(), ...more } }, "*");
  }
  function noteChange() {
    if (adopting) return;
    changed = Date.now();
    tell();
  }
  function adopt(state) {
    [adopting, changed] = [true, state.changed];
    Reveal.setState(state.place);
    inputs.forEach((input, at) => input.value === state.values[at] || setInput(input, state.values[at]));
    adopting = false;
  }

  addEventListener("message", ({ data, source }) => {
    const state = data?.[SPEAKER];
    if (!state || (isSpeaker ? source !== opener : source.opener !== window)) return;
    other = source;
    if (state.link) location.href = state.link;
    else if (state.page !== page) isSpeaker ? location.replace(state.page) : tell();
    else if (state.changed > changed) adopt(state);
    else if (state.changed < changed) tell();
  });
  addEventListener("input", noteChange);
  for (const name of ["slidechanged", "fragmentshown", "fragmenthidden", "paused", "resumed"]) {
    Reveal.on(name, noteChange);
  }
  if (!isSpeaker) {
    Reveal.addKeyBinding({ keyCode: 83, key: "S", description: "Speaker's view" }, () => {
      changed ||= Date.now();
      other = open(page, SPEAKER, "width=1200,height=700");
    });
    return;
  }
  addEventListener("click", (event) => {
    const link = event.target.closest('a[href$=".html"]');
    if (!link) return;
    event.preventDefault(); // the room goes there, and this window follows
    tell({ link: link.href });
  });
  setInterval(tell, 500); // so that a room that was reloaded finds this window again
  tell();
  showClockAndNext();
}

function showClockAndNext() {
  const panel = Object.assign(document.createElement("div"), { className: "speaker-panel" });
  panel.innerHTML = '<button title="Click to start again from 0"></button> Next:<div class="next"></div>';
  document.querySelector(".reveal").append(panel);
  const [clock, next] = panel.children;
  const tick = () => {
    sessionStorage.began ??= Date.now();
    const minutes = Math.floor((Date.now() - sessionStorage.began) / 60000);
    clock.textContent = `Minute ${minutes}, at ${new Date().toLocaleTimeString([], { timeStyle: "short" })}`;
  };
  const preview = () => {
    const sheet = Reveal.getCurrentSlide().nextElementSibling?.querySelector(".sheet");
    next.replaceChildren(sheet?.cloneNode(true) ?? "");
  };
  clock.onclick = () => {
    delete sessionStorage.began;
    tick();
    clock.blur();
  };
  next.inert = true;
  Reveal.on("slidechanged", preview);
  setInterval(tick, 1000);
  tick();
  preview();
}
