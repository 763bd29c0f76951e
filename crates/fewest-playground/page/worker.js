// Runs the library's jobs. The bundler puts wasm-bindgen's glue before this.

/** In milliseconds: how often a job reports, and looks whether it was stopped. */
const PERIOD = 60;

/** @type {{ signal: string | null, isStopped: boolean, looked: number, progress: import("./types").Progress | null }} */
const job = { signal: null, isStopped: false, looked: 0, progress: null };

/** `host.js` stops a job by revoking its signal. @param {string} signal */
function isRevoked(signal) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", signal, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

function isStopped() {
  if (job.signal && !job.isStopped && performance.now() - job.looked > PERIOD) {
    if (job.progress) postMessage({ progress: job.progress });
    Object.assign(job, { isStopped: isRevoked(job.signal), looked: performance.now(), progress: null });
  }
  return job.isStopped;
}

/** @param {number | undefined} cost @param {number} bound @param {number | undefined} positions */
function reportProgress(cost, bound, positions) {
  job.progress = { cost, bound, positions };
}

Object.assign(self, { isStopped, reportProgress });

self.onmessage = ({ data: { module, request, attachment, signal } }) => {
  try {
    wasm_bindgen.initSync({ module });
    Object.assign(job, { signal, looked: performance.now() });
    postMessage(JSON.parse(wasm_bindgen.run(JSON.stringify(request), attachment ?? new Uint8Array())));
  } catch (error) {
    const message = `the solver broke down, most likely for lack of memory (${error}); your work is kept`;
    postMessage({ error: { message, place: null }, isBroken: true });
  }
};
