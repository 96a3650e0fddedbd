// Turns the Python in a runtime folder's archives into bytecode, with the Python that will run it.
// Usage: node compile.mjs FOLDER course|libraries
import { pathToFileURL } from "node:url";

const [folder, what] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
const python = await loadPyodide({ indexURL: `${folder}/` });
python.mountNodeFS("/runtime", folder);
python.globals.set("names", what === "course" ? "course" : "libraries python_stdlib");
python.runPython(`
import importlib.util, io, marshal, zipfile

for name in names.split():
    path, packed = f"/runtime/{name}.zip", io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        for file in old.namelist():
            content = old.read(file)
            if file.endswith(".py"):
                code = compile(content, file, "exec", dont_inherit=True)
                file, content = file + "c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            new.writestr(file, content)
    with open(path, "wb") as target:
        target.write(packed.getvalue())
`);
