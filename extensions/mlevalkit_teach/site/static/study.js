// Draws questions, practice, the quiz and the record. Python decides all that they say.
addEventListener("DOMContentLoaded", () => {
  const { ask, store } = mkPython;
  const canCheck = typeof MK_BUILD !== "undefined" && location.protocol !== "file:";
  const SITTINGS = `mlevalkit-sitting/${canCheck && MK_BUILD}/`; // of no use to another build
  let editorLoaded;

  // Python takes seconds to start, so it starts while a question is still being read.
  const warmUp = () => mkPython.start().catch(() => {});
  const nearby = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting) || navigator.connection?.saveData) return;
    nearby.disconnect();
    setTimeout(warmUp, 300); // once the page has painted
  }, { rootMargin: "400px" });

  // A drawing that appears higher up would push away the heading that a link led to.
  let hasMoved = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  for (const name of ["wheel", "pointerdown", "keydown"]) addEventListener(name, () => (hasMoved = true), true);
  const keepAnchorInView = () =>
    hasMoved || document.getElementById(location.hash.slice(1))?.scrollIntoView({ behavior: "instant" });

  function load(tag, properties) {
    const element = Object.assign(document.createElement(tag), properties);
    document.head.append(element);
    return new Promise((onload, onerror) => Object.assign(element, { onload, onerror }));
  }

  async function makeEditor(area, check) {
    editorLoaded ??= (async () => {
      await load("link", { rel: "stylesheet", href: `${mkPython.runtime}codemirror.css` });
      await load("script", { src: `${mkPython.runtime}codemirror.js` });
      await load("script", { src: `${mkPython.runtime}python.js` });
    })();
    await editorLoaded;
    const editor = CodeMirror.fromTextArea(area, {
      mode: "python",
      indentUnit: 4,
      lineNumbers: true,
      lineWrapping: true,
      viewportMargin: Infinity,
      screenReaderLabel: "Your code",
      extraKeys: {
        Tab: "indentMore",
        "Shift-Tab": "indentLess",
        "Shift-Enter": check,
        Esc: () => area.form.querySelector("button").focus(),
      },
    });
    editor.on("change", () => {
      editor.save();
      area.dispatchEvent(new Event("input"));
    });
    return editor;
  }

  class View {
    constructor(root) {
      this.root = root;
      this.start = JSON.parse(root.dataset.start);
      this.name = this.start.id ?? this.start.kind;
      this.part = (name) => root.querySelector(`.mk-${name}`);
      this.saved = JSON.parse(store.get(SITTINGS + this.name) ?? "null");
      root.classList.add("mk-live");
      root.addEventListener("focusin", warmUp, { once: true });
      nearby.observe(root);
      addEventListener("mk-loading", ({ detail }) => this.waiting && this.showLoading(detail));
      this.part("answer")?.addEventListener("submit", (event) => {
        event.preventDefault();
        this.act(event.submitter?.value ?? "answer");
      });
      this.part("answer")?.addEventListener("click", (event) => {
        if (event.detail > 1 && event.target.matches(".mk-buttons button")) event.preventDefault(); // a double click
      });
      for (const box of root.querySelectorAll("[data-keep]")) {
        const key = `mlevalkit-typed/${this.name}/${box.dataset.keep}`;
        box.value = store.get(key) ?? box.value;
        box.addEventListener("input", () => {
          store.set(key, box.value);
          this.showVerdict();
        });
      }
      this.part("line")?.addEventListener("input", () => {
        this.redraw?.();
        this.tick?.();
        this.fill?.();
      });
      if (this.saved) this.draw(this.saved.screen);
      else if (this.part("boards")) {
        this.showBoards(JSON.parse(this.part("boards").dataset.boards));
        this.showChoices(JSON.parse(this.part("boards").dataset.choices));
        this.showParts(JSON.parse(this.part("boards").dataset.labels));
      }
      this.showEditor();
    }

    async showEditor() {
      if (!this.part("code") || this.part("code").hidden) return;
      this.editor ??= makeEditor(this.part("code").firstElementChild, () => this.act("answer"));
      (await this.editor.catch(() => null))?.refresh(); // without it, the plain box still works
    }

    // A drawing edits the line, so an answer still comes from there alone.
    async showBoards(boards) {
      const [line, place, wanted] = [this.part("line"), this.part("boards"), JSON.stringify(boards)];
      if (this.boards === wanted) return;
      this.boards = wanted;
      const { mountAll } = boards.length ? await import(`${mkPython.runtime}../drawing.js`) : {};
      if (this.boards !== wanted) return;
      place.replaceChildren();
      const write = (value) => Object.assign(line, { value }).dispatchEvent(new Event("input"));
      this.redraw = mountAll?.(place, boards, () => line.value, write);
      if (boards.length) keepAnchorInView();
    }

    // So does a tap on an option. If options are all that is asked, the line is not shown.
    showChoices(choices) {
      const line = this.part("line");
      const isOptions = (list) => list.textContent.trim().startsWith("(a)") && !list.closest(".mk-reply, .mk-when-still");
      const lists = [...this.root.querySelectorAll("ul")].filter(isOptions);
      const bound = lists.length === choices.length ? choices : [];
      this.tapped = bound.map(({ place }) => place);
      line.classList.toggle("mk-tapped", bound.length > 0 && bound.length === bound[0].count);
      bound.forEach(({ place, count }, at) => {
        for (const item of lists[at].matches(".mk-choices") ? [] : lists[at].children) {
          const value = item.textContent.trim()[1];
          const [label, radio, words] = ["label", "input", "span"].map((tag) => document.createElement(tag));
          Object.assign(radio, { type: "radio", name: `${this.name}/${place}`, value });
          radio.onchange = () => this.setPiece(place, count, value);
          radio.onkeydown = ({ key }) => key === "Enter" && this.act("answer");
          words.append(...item.childNodes);
          label.append(radio, words);
          item.append(label);
        }
        lists[at].classList.add("mk-choices");
      });
      this.tick = () => bound.forEach(({ place, count }, at) => {
        for (const radio of lists[at].querySelectorAll("input")) radio.checked = radio.value === this.pieces(count)[place];
      });
      this.tick();
    }

    // And so does each part's own box.
    showParts(labels) {
      const [place, wanted] = [this.part("parts"), JSON.stringify([labels, this.tapped])];
      this.part("line").classList.toggle("mk-in-parts", labels.length > 0);
      if (this.parts === wanted) return;
      this.parts = wanted;
      const boxes = labels.map((textContent, at) => {
        const label = Object.assign(document.createElement("label"), { textContent, hidden: this.tapped.includes(at) });
        const box = Object.assign(document.createElement("input"), { autocomplete: "off", autocapitalize: "off" });
        box.oninput = () => this.setPiece(at, labels.length, box.value.replaceAll(";", ","));
        box.onkeydown = (event) => {
          const next = boxes.slice(at + 1).find((each) => !each.parentElement.hidden);
          if (event.key !== "Enter" || !next || this.part("line").placeholder) return;
          event.preventDefault(); // a quiz would go on with the later parts blank
          next.focus();
        };
        label.append(box);
        return box;
      });
      place.replaceChildren(...boxes.map((box) => box.parentElement));
      this.fill = () => boxes.forEach((box, at) => {
        const piece = this.pieces(labels.length)[at];
        if (box.value.replaceAll(";", ",").trim() !== piece) box.value = piece;
      });
      this.fill();
    }

    pieces(count) {
      return Array.from({ length: count }, (_, at) => (this.part("line").value.split(";")[at] ?? "").trim());
    }

    setPiece(place, count, value) {
      const pieces = Object.assign(this.pieces(count), { [place]: value });
      this.part("line").value = pieces.some(Boolean) ? pieces.join("; ") : "";
      this.part("line").dispatchEvent(new Event("input"));
    }

    showLoading({ step, share }) {
      const bar = Object.assign(document.createElement("progress"), { value: share });
      this.part("status").replaceChildren(bar, ` ${step}, this once …`);
    }

    typed() {
      const code = this.part("code");
      return (code && !code.hidden ? code.firstElementChild : this.part("line"))?.value ?? "";
    }

    async act(action, start) {
      if (this.waiting && !start) return; // a second Enter must not answer the next question
      const typed = this.typed();
      this.waiting = true;
      this.part("status").replaceChildren(document.createElement("progress"));
      try {
        const { screen, saved } = await ask(() => ({
          start: start ?? this.start,
          saved: start ? null : this.saved?.saved,
          action,
          typed,
          reason: this.part("reason")?.firstElementChild.value ?? "",
        }));
        const moved = start || action === "another" || screen.question !== this.saved?.screen.question;
        const judged = action === "answer" ? typed : this.saved?.judged;
        if (saved) store.set(SITTINGS + this.name, JSON.stringify((this.saved = { screen, saved, judged })));
        this.part("status").replaceChildren();
        this.draw(screen);
        if (["practice", "quiz", "placement"].includes(this.start.kind)) await this.clear(screen, moved);
      } catch (error) {
        const cannot = `Checking could not start (${error.message}). Reload the page to try again.`;
        this.part("status").textContent = error.cannotStart ? cannot : error.message;
        this.root.classList.toggle("mk-stranded", Boolean(error.cannotStart));
      }
      this.waiting = false;
    }

    draw(screen) {
      if (this.start.kind !== "question") this.part("question").innerHTML = screen.question;
      if (this.start.kind === "record") return;
      this.part("reply").innerHTML = screen.reply;
      for (const button of this.part("answer").querySelectorAll(".mk-buttons button")) {
        button.hidden = !screen.buttons[button.value];
        button.textContent = screen.buttons[button.value] ?? "";
      }
      this.part("reason").hidden = !screen.asks_reason;
      this.part("answer").hidden = !screen.box;
      this.part("code").hidden = screen.box !== "code";
      this.part("line").hidden = screen.box !== "line";
      this.part("line").placeholder = screen.prompt;
      this.showVerdict();
      this.showEditor();
      this.showBoards(screen.boards);
      this.showChoices(screen.choices);
      this.showParts(screen.part_labels);
    }

    // A verdict is shown only while the box holds the answer that it judged, or has been emptied.
    showVerdict() {
      this.part("verdict")?.remove();
      const { screen, judged } = this.saved ?? {};
      if (!screen?.verdict || ![judged, ""].includes(this.typed())) return;
      this.part("reply").insertAdjacentHTML("afterbegin", `<div class="mk-verdict">${screen.verdict}</div>`);
      this.part("verdict").dataset.mark = this.part("verdict").textContent[0];
    }

    async clear(screen, moved) {
      const line = this.part("line");
      if (moved || screen.reply.includes("<h4>Solution")) {
        line.value = "";
        line.dispatchEvent(new Event("input"));
      }
      if (moved) {
        for (const [name, value] of [["code", screen.starter], ["reason", ""]]) {
          const area = this.part(name).firstElementChild;
          Object.assign(area, { value }).dispatchEvent(new Event("input"));
        }
        const editor = await this.editor?.catch(() => null);
        editor?.setValue(screen.starter);
        if (!screen.boards.length) (screen.box === "code" ? editor : this.part("parts").querySelector(":not([hidden]) > input") ?? line)?.focus({ preventScroll: true });
        this.part("question").scrollIntoView({ block: this.part("question").getBoundingClientRect().top < 80 ? "start" : "nearest" });
      }
    }
  }

  function connectChooser(view) {
    const form = view.part("choose");
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const { buttons, box, has_answers } = view.saved?.screen ?? {};
      const isUnderWay = view.start.kind !== "practice" && box && (buttons.back || has_answers);
      if (isUnderWay && !confirm("Discard the quiz that you have begun, and start another?")) return;
      const chosen = new FormData(form);
      const what = chosen.get("what") ?? "";
      const lessons = chosen.getAll("lessons");
      view.act(null, {
        kind: view.start.kind,
        [what.includes(".") ? "id" : "lesson"]: what || null,
        lessons: lessons.length ? lessons : null,
        size: Number(chosen.get("size")),
      });
    });
    const asked = new URLSearchParams(location.search).get("question");
    if (asked && view.start.kind === "practice") {
      history.replaceState(null, "", location.pathname + location.hash); // a reload must not restart
      form.elements.what.value = asked;
      view.act(null, { kind: "practice", id: asked });
    }
  }

  function connectRecord(view) {
    const ticked = () => [...document.querySelectorAll("[name=lessons]:checked")].map((box) => box.value);
    const refresh = (file) => view.act(null, { kind: "record", file, lessons: ticked().length ? ticked() : null });
    view.part("show").addEventListener("click", () => refresh());
    addEventListener("mk-record", () => view.waiting || refresh());
    view.part("load").addEventListener("change", async ({ target }) => {
      if (target.files[0]) await refresh(await target.files[0].text());
      target.value = "";
    });
    view.part("save").addEventListener("click", () => {
      const href = URL.createObjectURL(new Blob([mkPython.record()]));
      const download = "mlevalkit-record-site.jsonl";
      Object.assign(document.createElement("a"), { href, download }).click();
    });
  }

  for (const root of canCheck ? document.querySelectorAll(".mk-study[data-start]") : []) {
    const view = new View(root);
    if (view.part("choose")) connectChooser(view);
    if (view.start.kind === "record") connectRecord(view);
  }
});
