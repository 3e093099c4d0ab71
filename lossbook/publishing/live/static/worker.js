// Runs Python away from the page, which can therefore end it. Each request gets any number of
// "loading" messages, then "running", then "marked"; or else "failed".

const address = (name) => new URL(name, import.meta.url).href;
const fail = (error) => postMessage({ kind: "failed", reason: String(error?.message ?? error) });
const BYTECODE = "/lossbook-bytecode";
const plainFetch = self.fetch.bind(self);

async function fetchOrFail(...request) {
  try {
    const response = await plainFetch(...request);
    if (!response.ok) throw new Error(`${response.status} for ${response.url}`);
    return response;
  } catch (error) {
    // Pyodide would only log the error. Tell the page, and wait for it to end this worker.
    fail(error);
    return new Promise(() => {});
  }
}

// Under any other type, as an older server gives it, Pyodide would never start.
function withRightType(response) {
  const WASM = "application/wasm";
  if (!response.url.endsWith(".wasm") || response.headers.get("Content-Type") === WASM) return response;
  return new Response(response.body, { headers: { "Content-Type": WASM } });
}

// Pyodide reports no progress, so count the bytes of whatever is fetched.
function countDownloads(total) {
  let loaded = 0;
  async function count(reader) {
    for (let part; !(part = await reader.read()).done; ) {
      loaded += part.value.length;
      postMessage({ kind: "loading", loaded, total });
    }
  }
  const counts = [];
  self.fetch = async (...request) => {
    const response = await fetchOrFail(...request);
    counts.push(count(response.clone().body.getReader()).catch(fail));
    return withRightType(response);
  };
  return async function stopCounting() {
    self.fetch = plainFetch;
    await Promise.all(counts);
    postMessage({ kind: "loading", loaded: total, total });
  };
}

// Half of a first start goes on compiling sympy, so keep the result for the next page.
async function keepBytecode(python) {
  python.FS.mkdir(BYTECODE);
  python.FS.mount(python.FS.filesystems.IDBFS, { autoPersist: true }, BYTECODE);
  // If the browser refuses storage, this reports an error, and Python compiles afresh.
  await new Promise((done) => python.FS.syncfs(true, done));
  python.runPython(`
    import os, pathlib, site, sys, zlib
    # Python knows a changed file by its time, which unpacking resets. A checksum stands in.
    for folder in ".", *site.getsitepackages():
        for file in pathlib.Path(folder).rglob("*.py"):
            os.utime(file, (0, zlib.crc32(file.read_bytes()) >> 1))
    sys.pycache_prefix, sys.dont_write_bytecode = "${BYTECODE}", False
  `);
}

async function start() {
  // These two keep their names from one edition to the next, so ask whether they have changed.
  const fresh = { cache: "no-cache" };
  const manifest = await (await fetchOrFail(address("manifest.json"), fresh)).json();
  const stopCounting = countDownloads(manifest.bytes);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map((name) => import(address(`${manifest.pyodide}/${name}`))),
  );
  const indexURL = address(`${manifest.pyodide}/`);
  const [python, bundle] = await Promise.all([
    loadPyodide({ indexURL, createPyodideModule, packages: [address(manifest.numpy)] }),
    fetch(address("marking.zip"), fresh).then((response) => response.arrayBuffer()),
  ]);
  await stopCounting();
  python.unpackArchive(bundle, "zip");
  await keepBytecode(python);
  return python.pyimport("marker");
}

let started;
self.onmessage = async ({ data: { cell, text } }) => {
  try {
    const marker = await (started ??= start());
    marker.prepare(cell.number);
    postMessage({ kind: "running" });
    postMessage({ kind: "marked", ...JSON.parse(marker.mark(JSON.stringify([cell, text]))) });
  } catch (error) {
    fail(error);
  }
};
