// Talks to the worker, which starts when it is first needed, and keeps the learner's record.
const mkPython = (() => {
  const home = document.currentScript.src;
  const RECORD = "mlevalkit-record";
  const LONGEST_SECONDS = 5;
  const memory = new Map(); // for a browser that allows no storage
  let worker, ready, queue = Promise.resolve();

  const store = {
    get(key) {
      try {
        return memory.get(key) ?? localStorage.getItem(key);
      } catch {
        return null;
      }
    },
    set(key, text) {
      try {
        localStorage.setItem(key, text);
      } catch {
        memory.set(key, text);
      }
    },
  };

  function stop() {
    worker?.terminate();
    worker = ready = undefined;
  }

  function start() {
    ready ??= new Promise((resolve, reject) => {
      const fail = (why) => {
        stop();
        reject(Object.assign(new Error(why), { cannotStart: true }));
      };
      worker = new Worker(new URL("worker.js", home), { type: "module" });
      worker.onerror = () => fail("the checker did not load");
      worker.onmessage = ({ data }) => {
        if (data.ready) resolve();
        else if (data.crash) fail(data.crash);
        else dispatchEvent(new CustomEvent("mk-loading", { detail: data }));
      };
    });
    return ready;
  }

  async function send(request) {
    await start();
    const reply = await new Promise((resolve, reject) => {
      const fail = (why) => {
        stop();
        reject(new Error(why));
      };
      const endless =
        `Your code was stopped after ${LONGEST_SECONDS} seconds. It probably has a loop that ` +
        "never ends: look for a `while` whose test stays true. Nothing was lost.";
      const timer = setTimeout(fail, 1000 * LONGEST_SECONDS, endless);
      worker.onmessage = ({ data }) => {
        clearTimeout(timer);
        if (data.crash) fail(`Python stopped: ${data.crash}. Nothing was lost, so try again.`);
        else resolve(JSON.parse(data.reply));
      };
      worker.postMessage(JSON.stringify({ ...request, record: record() }));
    });
    if (reply.added) {
      store.set(RECORD, record() + reply.added); // read afresh: another tab may have added to it
      dispatchEvent(new Event("mk-record"));
    }
    if (reply.problem) throw new Error(reply.problem);
    return reply;
  }

  const record = () => store.get(RECORD) ?? "";

  function ask(makeRequest) {
    const answered = queue.then(() => send(makeRequest()));
    queue = answered.catch(() => {});
    return answered;
  }

  return { ask, record, start, store, runtime: new URL("runtime/", home).href };
})();
