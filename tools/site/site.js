// Joins a widget to its table of frames, which frames.py wrote.
function connectTable(id, { pieces, frames }) {
  connectExplorer(document.getElementById(id), (stops) => {
    const [readout, numbers] = frames[stops.join(",")];
    return { readout, svg: numbers.map((number) => pieces[number]).join("") };
  });
}
