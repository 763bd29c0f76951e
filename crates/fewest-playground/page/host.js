// Starts and stops workers, from a hidden sandboxed frame.
//
// A busy worker gets no messages, and shared memory needs headers that only a server could send. So a job is stopped
// by revoking a `blob:` address, which its worker reads now and then. The workers of a page that was opened from a
// disk may not read its addresses; those of a sandboxed frame may.

/** @param {string} base64 */
const decoded = (base64) => fetch(`data:;base64,${base64}`).then((reply) => reply.arrayBuffer());

/** @param {{ worker: string, library: string }} parts */
async function prepare({ worker, library }) {
  const unpacked = new Blob([await decoded(library)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const module = await WebAssembly.compile(await new Response(unpacked).arrayBuffer());
  return { module, script: URL.createObjectURL(new Blob([await decoded(worker)], { type: "text/javascript" })) };
}

/** @type {ReturnType<typeof prepare>} */
let prepared;

/** Joins a port to a new worker. It takes jobs, and the words `stop` and `end`. @param {MessagePort} port */
async function serve(port) {
  /** @param {unknown} cause */
  const fail = (cause) => port.postMessage({ error: { message: `the solver could not start (${cause})`, place: null }, isBroken: true });
  try {
    const { module, script } = await prepared;
    const [worker, signal] = [new Worker(script), URL.createObjectURL(new Blob(["."]))];
    worker.onmessage = ({ data }) => port.postMessage(data);
    worker.onerror = ({ message }) => fail(message);
    port.onmessage = ({ data }) => {
      if (data === "end") worker.terminate();
      if (data === "end" || data === "stop") URL.revokeObjectURL(signal);
      else worker.postMessage({ ...data, module, signal });
    };
  } catch (error) {
    fail(error);
  }
}

addEventListener("message", ({ source, data, ports }) => {
  if (source !== parent) return;
  if (ports.length > 0) serve(ports[0]);
  else prepared = prepare(data);
});
