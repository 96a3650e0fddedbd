// Shows one audit at a time. Python marks a verdict; where it cannot run, the answer is shown.
addEventListener("DOMContentLoaded", () => {
  const root = document.querySelector(".mk-audit");
  if (!root) return;
  const { ask, store } = mkPython;
  const canCheck = typeof MK_BUILD !== "undefined" && location.protocol !== "file:";
  const [chooser, form] = ["select", "form"].map((tag) => root.querySelector(tag));
  const part = (name) => root.querySelector(`.mk-${name}`);
  const CHOSEN = "mlevalkit-audit";
  let shown;
  let edits = 0;

  const keyOf = (audit) => `${CHOSEN}/${audit.call}`;
  const keep = (reply = "") =>
    store.set(keyOf(shown), JSON.stringify({ typed: [...new FormData(form)], reply }));

  window.mkShowAudit = (number, audit) => {
    if (String(number) !== chooser.value) return; // a slower, earlier choice
    shown = { ...audit, number };
    part("loading").textContent = "";
    part("case").innerHTML = audit.html;
    form.reset();
    for (const label of form.querySelectorAll("[data-lesson]")) {
      label.hidden = Number(label.dataset.lesson) > audit.lesson;
    }
    const { typed = [], reply = "" } = JSON.parse(store.get(keyOf(audit)) ?? "{}");
    for (const [name, value] of typed) {
      for (const input of form.querySelectorAll(`[name="${name}"]`)) {
        if (input.type === "text") input.value = value;
        else input.checked ||= input.value === value;
      }
    }
    part("reply").innerHTML = reply;
    part("status").textContent = "";
  };

  function load() {
    store.set(CHOSEN, chooser.value);
    const src = new URL(`../audits/${chooser.value}.js`, mkPython.runtime).href;
    const wanted = chooser.value;
    const onerror = () => {
      if (chooser.value !== wanted) return;
      if (shown) store.set(CHOSEN, (chooser.value = shown.number));
      part("loading").textContent = `Case ${wanted} could not be loaded. Check your connection.`;
    };
    part("loading").textContent = `Loading case ${wanted}…`;
    document.head.append(Object.assign(document.createElement("script"), { src, onerror }));
  }

  async function marked(audit) {
    if (!canCheck) return audit.answer;
    const typed = new FormData(form);
    const review = {
      flaws: typed.getAll("flaws"),
      estimate: [typed.get("low"), typed.get("high")],
      decision: typed.get("decision"),
    };
    const start = { kind: "audit", key: audit.key, call: audit.call, review };
    return (await ask(() => ({ start }))).screen.question;
  }

  form.addEventListener("input", () => {
    edits += 1;
    part("reply").innerHTML = part("status").textContent = ""; // a mark belongs to its verdict
    if (shown) keep();
    if (canCheck) mkPython.start().catch(() => {});
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!shown) return;
    const [audit, editsThen] = [shown, edits];
    part("status").replaceChildren(document.createElement("progress"));
    try {
      const reply = await marked(audit);
      if (audit !== shown || edits !== editsThen) return;
      part("status").textContent = "";
      part("reply").innerHTML = reply;
      keep(reply);
      part("reply").scrollIntoView({ block: "start" });
    } catch (error) {
      if (audit === shown) part("status").textContent = error.message;
    }
  });
  chooser.addEventListener("change", load);
  part("next").addEventListener("click", () => {
    chooser.selectedIndex = (chooser.selectedIndex + 1) % chooser.length;
    load();
    root.scrollIntoView();
  });

  chooser.value = store.get(CHOSEN) ?? "1";
  chooser.selectedIndex = Math.max(chooser.selectedIndex, 0);
  load();
});
