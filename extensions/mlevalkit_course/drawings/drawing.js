// A drawing edits one line of text, and that line is the answer. Python lays the picture out and
// judges the line; this moves the picture's handles, with no trip to a kernel or a server.

const STYLE = `
.mk-drawing { max-width: 440px; margin: .6em 0; }
.mk-drawing svg { display: block; width: 100%; height: auto; touch-action: none; user-select: none;
  -webkit-user-select: none; cursor: pointer; border-radius: 4px; outline: none; }
.mk-drawing svg:focus-visible { outline: 2px solid #b5519b; }
.mk-drawing [data-handle] { cursor: grab; }
.mk-drawing .mk-chosen > :is(rect, circle) { stroke: currentColor; stroke-width: 3; }
.mk-drawing .mk-untouched :is([data-handle], [data-line]) { opacity: .55; }
.mk-drawing p { margin: .3em 0; font-size: .875em; line-height: 1.35; }
.mk-drawing .mk-heard { min-height: 1.35em; font-weight: 600; }
.mk-drawing button.mk-again { min-height: 36px; padding: 0 .8em; font: inherit; font-size: .875em; font-weight: normal;
  color: inherit; background: none; border: 1px solid #888; border-radius: 4px; cursor: pointer; }
.mk-drawing code { user-select: all; overflow-wrap: anywhere; }`;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const around = (place, count) => (place + count) % count;
const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);
const nearest = (distances) => distances.indexOf(Math.min(...distances));

// Each kind of board gives: read(line) and write(), the handles' places, and what a pointer or a
// key does. Those return the words that a screen reader hears, if anything happened.

function sortBoard({ cases, boxes, titles, tray, frames, slots }) {
  let inBox, chosen = null, held = null;
  const boxAt = ([x, y]) => frames.findIndex(([l, t, w, h]) => x >= l && x <= l + w && y >= t && y <= t + h);
  const said = () => `Case ${cases[chosen]}: ${titles[inBox[chosen]] ?? "in no box"}.`;
  const resting = () => {
    const taken = frames.map(() => 0);
    return inBox.map((box, at) => (box < 0 ? tray[at] : slots[box][taken[box]++]));
  };
  return {
    read(line) {
      const typed = line.toLowerCase().split(/[\s,]+/).filter(Boolean);
      inBox = cases.map((_, at) => boxes.findIndex((name) => name.toLowerCase() === typed[at]));
    },
    write: () => (inBox.some((box) => box >= 0) ? inBox.map((box) => boxes[box] ?? "?").join(" ") : ""),
    lacks: () => inBox.includes(-1) && "Put every case into a box.",
    places: () => resting().map((place, at) => (at === chosen && held?.moved ? held.point : place)),
    chosen: () => chosen,
    press(point) {
      const distances = resting().map((place) => distance(place, point));
      const under = nearest(distances);
      // A tap on a box moves the chosen case there, even where another case lies under the finger.
      const isSecondTap = chosen !== null && held?.wasTap && boxAt(point) >= 0 && boxAt(point) !== inBox[chosen];
      if (!isSecondTap && distances[under] < 20) {
        chosen = under;
        held = { from: point, point };
        return said();
      }
      held = null;
      if (chosen === null || !isSecondTap) return "Choose a case first.";
      inBox[chosen] = boxAt(point);
      return said();
    },
    drag(point) {
      if (held) Object.assign(held, { point, moved: held.moved || distance(point, held.from) > 6 });
    },
    release() {
      const moved = held?.moved;
      if (moved) inBox[chosen] = boxAt(held.point);
      held = held && !moved ? { wasTap: true } : null;
      return moved ? said() : "";
    },
    key([across, up]) {
      chosen = around((chosen ?? (across > 0 ? -1 : 0)) + across, cases.length);
      if (up) inBox[chosen] = around(inBox[chosen] + 1 - up, boxes.length + 1) - 1;
      return said();
    },
  };
}

function pathBoard({ steps: [columns, rows], origin, side }) {
  let points;
  const pixels = ([x, y]) => [origin[0] + (side * x) / columns, origin[1] - (side * y) / rows];
  const said = () => `At ${points.at(-1)[0]} of ${columns} across, and ${points.at(-1)[1]} of ${rows} up.`;
  const fits = ([x, y]) => x <= columns && y <= rows;

  function lineTo([x, y]) {
    const [u, v] = points.at(-1);
    if (x > u && y > v) points.push([x, y]);
    else for (let step = 1; step <= x - u + y - v; step++) points.push([Math.min(u + step, x), Math.min(v + step, y)]);
  }
  function goTo(point, reach) {
    const exact = [((point[0] - origin[0]) * columns) / side, ((origin[1] - point[1]) * rows) / side];
    const [x, y] = [clamp(Math.round(exact[0]), 0, columns), clamp(Math.round(exact[1]), 0, rows)];
    if (distance(exact, [x, y]) > reach) return "";
    points = points.filter(([u, v]) => u <= x && v <= y);
    lineTo([x, y]);
    return said();
  }
  return {
    read(line) {
      points = [[0, 0]];
      for (const steps of line.toUpperCase().replaceAll("D", "(UR)").match(/\([UR]+\)|[UR]/g) ?? []) {
        const next = points.at(-1).map((start, axis) => start + steps.split("RU"[axis]).length - 1);
        if (fits(next)) lineTo(next);
      }
    },
    write: () =>
      points.slice(1).map(([x, y], at) => {
        const steps = "U".repeat(y - points[at][1]) + "R".repeat(x - points[at][0]);
        return steps.length > 1 ? `(${steps})` : steps;
      }).join(""),
    lacks: () => `${points.at(-1)}` !== `${[columns, rows]}` && "The path must end in the upper right corner.",
    places: () => [pixels(points.at(-1))],
    line: () => points.map(pixels),
    press: (point) => goTo(point, Infinity),
    drag: (point) => goTo(point, 0.35), // so that a diagonal stroke touches no corner beside it
    key([across, up], stretches) {
      const next = [points.at(-1)[0] + across, points.at(-1)[1] + up];
      const goesOn = across + up > 0;
      if (goesOn && !fits(next)) return "That is the edge of the grid.";
      if ((stretches || !goesOn) && points.length > 1) points.pop();
      if (goesOn) lineTo(next);
      return said();
    },
  };
}

function handlesBoard({ handles, axes }) {
  let values, chosen = 0, isSet, count;
  const free = [1, 2].filter((side) => handles[0][side] === null).map((side) => side - 1);
  const isSketch = free[0] === 1;
  const snap = (value, { low, high, step }) => +clamp(low + Math.round((value - low) / step) * step, low, high).toFixed(9);
  const pixel = (value, { low, high, ends: [from, to] }) => from + ((to - from) * (value - low)) / (high - low);
  const valueAt = (at, { low, high, ends: [from, to] }) => low + ((high - low) * (at - from)) / (to - from);
  const places = () => handles.map(([, ...fixed], at) =>
    fixed.map((known, side) => known ?? pixel(values[at][free.indexOf(side)], axes[free.indexOf(side)])));
  function said() {
    const name = handles[chosen][0];
    return `${name[0].toUpperCase()}${name.slice(1)}: ${axes.map((axis, at) => `${axis.name} ${values[chosen][at]}`).join(", ")}.`;
  }
  function moveTo(point, mayChoose) {
    const other = 1 - free[0];
    if (mayChoose) chosen = nearest(places().map((place) => Math.abs(place[other] - point[other])));
    values[chosen] = axes.map((axis, at) => snap(valueAt(point[free[at]], axis), axis));
    isSet = true;
    return said();
  }
  return {
    read(line) {
      const typed = (line.match(/-?\d*\.?\d+/g) ?? []).map(Number);
      [isSet, count] = [typed.length > 0, typed.length];
      values = handles.map((_, at) => axes.map((axis, k) => clamp(typed[at * axes.length + k] ?? axis.start, axis.low, axis.high)));
    },
    write: () => (isSet ? values.flat().join(", ") : ""),
    lacks: () => count !== values.flat().length && `It takes ${values.flat().length} number(s).`,
    places,
    line: places,
    chosen: () => (handles.length > 1 && isSet ? chosen : null),
    press: (point) => moveTo(point, true),
    drag: (point) => moveTo(point, isSketch),
    key(arrow) {
      const side = arrow[0] ? 0 : 1;
      const at = free.indexOf(side);
      if (at < 0) chosen = clamp(chosen + arrow[0] - arrow[1], 0, handles.length - 1);
      else [values[chosen][at], isSet] = [snap(values[chosen][at] + arrow[side] * axes[at].step, axes[at]), true];
      return said();
    },
  };
}

const BOARDS = { sort: sortBoard, path: pathBoard, handles: handlesBoard };

// What keeps a line from being a whole answer, if anything does.
export function lackIn(spec, line) {
  const board = BOARDS[spec.type](spec);
  board.read(line);
  return board.lacks() || "";
}

// Shows a board in `parent`. Returns a function that shows another line in it.
export function mount(parent, spec, line, onChange) {
  const board = BOARDS[spec.type](spec);
  const root = make("div", { className: "mk-drawing", innerHTML: `<style>${STYLE}</style>${spec.svg}` });
  const svg = root.querySelector("svg");
  const heard = make("p", { className: "mk-heard" });
  const again = make("button", { type: "button", className: "mk-again", textContent: "Start again" });
  const handles = [...svg.querySelectorAll("[data-handle]")];
  heard.setAttribute("aria-live", "polite");
  for (const [name, value] of Object.entries({ tabindex: 0, role: "application", "aria-label": `${spec.description} ${spec.how}` })) {
    svg.setAttribute(name, value);
  }
  root.append(heard, make("p", { textContent: spec.how }), again);
  parent.append(root);

  function paint() {
    board.places().forEach(([x, y], at) => {
      handles[at].setAttribute("transform", `translate(${x} ${y})`);
      handles[at].classList.toggle("mk-chosen", at === board.chosen?.());
    });
    svg.querySelector("[data-line]")?.setAttribute("points", board.line().join(" "));
    svg.classList.toggle("mk-untouched", spec.type === "handles" && !board.write());
  }
  function after(words) {
    paint();
    if (words && heard.textContent !== words) heard.textContent = words;
    if (board.write() !== line) onChange((line = board.write()));
  }
  function show(typed) {
    if (typed.trim() === line && svg.dataset.shown) return;
    board.read(typed);
    [line, svg.dataset.shown] = [board.write(), "yes"];
    paint();
  }
  function pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [x, y];
  }

  svg.onpointerdown = (event) => {
    if (event.button) return;
    svg.setPointerCapture(event.pointerId);
    after(board.press(pointOf(event)));
  };
  svg.onpointermove = (event) => svg.hasPointerCapture(event.pointerId) && after(board.drag(pointOf(event)));
  svg.onpointerup = svg.onpointercancel = () => after(board.release?.());
  again.onclick = () => {
    board.read("");
    after("Cleared.");
  };
  root.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Tab") return;
    if (event.key === "Enter" && event.shiftKey) return; // it runs the notebook's cell
    event.stopPropagation(); // in JupyterLab a letter is a shortcut, and two d's delete the cell
    const arrow = ARROWS[event.key === "Backspace" ? "ArrowLeft" : event.key];
    if (!arrow || event.target !== svg) return;
    event.preventDefault();
    after(board.key(arrow, event.shiftKey));
  };
  show(line);
  return show;
}

// Boards for a line that may hold several parts' answers, with semicolons between.
export function mountAll(parent, boards, read, write) {
  const pieces = (count) => Array.from({ length: count }, (_, at) => (read().split(";")[at] ?? "").trim());
  const shows = boards.map(({ spec, place, count, label }) => {
    if (label) parent.append(make("b", { textContent: label }));
    const change = (line) => write(Object.assign(pieces(count), { [place]: line }).join("; "));
    const show = mount(parent, spec, pieces(count)[place], change);
    return () => show(pieces(count)[place]);
  });
  return () => shows.forEach((show) => show());
}

// JupyterLab's own model of the cell. It is no stable interface, so a browser test guards it.
function writeIntoCell(model, line) {
  const pattern = new RegExp(model.get("call"));
  const cells = model.widget_manager?.context?.model?.sharedModel?.cells ?? [];
  const fitting = cells.filter((cell) => cell.cell_type === "code" && pattern.test(cell.getSource()));
  const cell = fitting.find((each) => each.getId() === model.get("cell")) ?? (fitting.length === 1 && fitting[0]);
  if (!cell) return false;
  const { index, 1: before, 2: old } = pattern.exec(cell.getSource());
  cell.updateSource(index + before.length, index + before.length + old.length, JSON.stringify(line));
  return true;
}

// For anywidget. In an exercise the line lives in the cell; in practice, in the box below.
function render({ model, el }) {
  el.style.color = "var(--jp-content-font-color1, var(--vscode-editor-foreground, inherit))";
  const note = make("p");
  function write(line) {
    const isInCell = Boolean(model.get("call")) && writeIntoCell(model, line);
    model.set("line", line);
    model.set("is_in_cell", isInCell);
    model.save_changes(); // at once, or the kernel's echo of an earlier line would replace this one
    if (!model.get("call")) return;
    const code = make("code", { textContent: JSON.stringify(line) });
    if (isInCell) note.replaceChildren("It is in your cell. Run the cell to check it.");
    else note.replaceChildren("This is not yet in your cell. Run the cell again, and if its text stays the same, copy this into it: ", code);
  }
  function draw() {
    el.replaceChildren();
    const refresh = mountAll(el, model.get("boards"), () => model.get("line"), write);
    el.lastElementChild?.append(note);
    model.off("change:line");
    model.on("change:line", refresh);
  }
  model.on("change:boards", draw);
  draw();
}

export default { render };
