// Runs the course's own Python, off the page's thread. It holds no state: see mlevalkit_course/web.py.
const runtime = new URL("runtime/", import.meta.url).href;
const tell = (step, share) => postMessage({ step, share });

async function bytesOf(name) {
  const response = await fetch(runtime + name);
  if (!response.ok) throw new Error(`${name} is missing`);
  return response.arrayBuffer();
}

async function start() {
  tell("Loading Python", 0.1);
  const archives = Promise.all(["libraries.zip", "course.zip"].map(bytesOf));
  const { loadPyodide } = await import(`${runtime}pyodide.js`);
  const python = await loadPyodide({ indexURL: runtime });
  tell("Loading the course", 0.55);
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const archive of await archives) python.unpackArchive(archive, "zip", { extractDir });
  tell("Starting the checker", 0.75);
  return python.pyimport("mlevalkit_course.web").handle;
}

try {
  const handle = await start();
  onmessage = ({ data }) => {
    try {
      postMessage({ reply: handle(data) });
    } catch (error) {
      postMessage({ crash: String(error).trim().split("\n").pop() });
    }
  };
  postMessage({ ready: true });
} catch (error) {
  postMessage({ crash: String(error) });
}
