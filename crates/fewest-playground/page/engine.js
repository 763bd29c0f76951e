// The library, in workers: one for the short jobs, and one more for each job that can be stopped.

import { byId, element } from "page/dom.js";

/** @import { Jobs, Point, Progress, Reply } from "./types" */

/** In milliseconds: how long a stopped job may take to hand in its best, before its worker is ended. */
const GRACE = 15000;

/** A job that has no result. */
export class Refusal extends Error {
  /** @param {string} message @param {Point | null} place The line and the column. */
  constructor(message, place = null) {
    super(message);
    this.place = place;
  }
}

/** The frame in which `host.js` runs. @type {Promise<Window | null>} */
const host = new Promise((resolve) => {
  const srcdoc = `<script src="data:text/javascript;charset=utf-8;base64,${byId("host").textContent}"></script>`;
  const frame = element("iframe", { hidden: true, srcdoc });
  frame.sandbox.add("allow-scripts");
  frame.addEventListener("load", () => {
    const parts = ["worker", "library"].map((id) => [id, byId(id).textContent]);
    frame.contentWindow?.postMessage(Object.fromEntries(parts), "*");
    resolve(frame.contentWindow);
  });
  document.body.append(frame);
});

/** The port to a new worker. */
function spawn() {
  const { port1, port2 } = new MessageChannel();
  host.then((frame) => frame?.postMessage(null, "*", [port2]));
  return port1;
}

/**
 * @param {MessagePort} worker @param {object} message @param {(progress: Progress) => void} [onProgress]
 * @returns {Promise<Reply<any> & { isBroken?: boolean }>}
 */
function exchange(worker, message, onProgress) {
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => (data.progress ? onProgress?.(data.progress) : resolve(data));
    worker.postMessage(message);
  });
}

/** @template T @param {Reply<T>} reply @returns {T} */
export function unwrap({ value, error }) {
  if (error) throw new Refusal(error.message, error.place);
  return /** @type {T} */ (value);
}

/** @type {{ worker: MessagePort | null, queue: Promise<unknown> }} */
const short = { worker: null, queue: Promise.resolve() };

/**
 * Does a short job, after those that were asked for before it.
 * @template {keyof Jobs} J
 * @param {J} job @param {Jobs[J][0]} input @param {Uint8Array} [attachment] @returns {Promise<Jobs[J][1]>}
 */
export function ask(job, input, attachment) {
  const result = short.queue.then(async () => {
    const worker = (short.worker ??= spawn());
    const reply = await exchange(worker, { request: { job, ...input }, attachment });
    if (reply.isBroken) {
      worker.postMessage("end");
      short.worker = null;
    }
    return unwrap(reply);
  });
  short.queue = result.catch(() => {});
  return result;
}

/**
 * A job in a worker of its own, whose memory is given back when it ends.
 * @template {keyof Jobs} J
 */
export class LongJob {
  #worker = spawn();
  /** @type {(reply: Reply<never>) => void} */
  #end = () => {};
  isCancelled = false;

  /** @param {J} job @param {Jobs[J][0]} input @param {(progress: Progress) => void} [onProgress] */
  constructor(job, input, onProgress) {
    /** @type {Promise<Reply<never>>} */
    const ended = new Promise((resolve) => (this.#end = resolve));
    /** @type {Promise<Jobs[J][1]>} */
    this.result = Promise.race([ended, exchange(this.#worker, { request: { job, ...input } }, onProgress)]).then((reply) => {
      this.#worker.onmessage = null;
      this.#worker.postMessage("end");
      return unwrap(reply);
    });
  }

  /** Asks for the best result so far. */
  stop() {
    this.#worker.postMessage("stop");
    setTimeout(() => this.#end({ error: { message: "the work was ended before it had an answer", place: null } }), GRACE);
  }

  /** Ends the job at once. Its result is refused. */
  cancel() {
    this.isCancelled = true;
    this.#end({ error: { message: "stopped", place: null } });
  }
}
