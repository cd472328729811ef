// The workers. A job borrows as many as it needs, so none ever waits behind another.

import { cannotStart, lostWorker, Refusal } from "./faults.ts";
import type { Bytes, FromWorker, ReplyTo, ToWorker } from "./messages.ts";
import type { EngineParts } from "./protocol.ts";
import type { Request } from "./records.ts";

/** A worker whose job is dropped has this many milliseconds to come back, since a new one starts cold. */
const GRACE = 100;
/** The memory that idle workers may have between them. */
const MOST_IDLE_BYTES = 800e6;

/** One worker. */
export class Hand {
  /** What it has open, for whoever opened it to know it by. */
  holds?: object;
  /** The size of its memory. */
  bytes = 0;
  readonly #worker: Worker;
  #waiting?: PromiseWithEnds<FromWorker>;
  #isEnded = false;

  constructor(worker: Worker, module: WebAssembly.Module) {
    this.#worker = worker;
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      this.bytes = data.memory;
      this.#waiting?.resolve(data);
      this.#waiting = undefined;
      if (data.isBroken) this.end();
    };
    worker.onerror = worker.onmessageerror = (event: Event) => {
      event.preventDefault();
      this.end();
    };
    worker.postMessage({ module } satisfies ToWorker);
  }

  /** It throws a `Refusal` for a fault, and the signal's reason as soon as that is aborted. */
  async ask<const R extends Request>(request: R, attached: readonly Uint8Array[], signal: AbortSignal) {
    signal.throwIfAborted();
    if (this.#isEnded) throw new Refusal(lostWorker());
    this.#worker.postMessage({ request, attached } satisfies ToWorker);
    this.#waiting = promiseWithEnds();
    const reply = await unlessAborted(this.#waiting.promise, signal);
    if (!reply.outcome.ok) throw new Refusal(reply.outcome.fault);
    return { value: reply.outcome.value as ReplyTo<R>, attached: reply.attached as Bytes[] };
  }

  /** Gives it a moment to finish what it is doing, and ends it if that is not enough. */
  async settle(): Promise<void> {
    const timer = setTimeout(() => this.end(), GRACE);
    await this.#waiting?.promise.catch(() => {});
    clearTimeout(timer);
  }

  get isBusy(): boolean {
    return this.#waiting !== undefined;
  }

  get isEnded(): boolean {
    return this.#isEnded;
  }

  end(): void {
    this.#isEnded = true;
    this.#worker.terminate();
    this.#waiting?.reject(new Refusal(lostWorker()));
    this.#waiting = undefined;
  }
}

export class Pool {
  readonly cores: number;
  readonly #spawn: () => Worker;
  readonly #module: Promise<WebAssembly.Module>;
  /** The one that was used last is last. */
  #idle: Hand[] = [];

  constructor({ wasm, spawn, cores = navigator.hardwareConcurrency }: EngineParts) {
    this.cores = Math.max(1, cores || 1);
    this.#spawn = spawn;
    this.#module = Promise.resolve(wasm).then((bytes) => WebAssembly.compile(bytes));
    // Each job reports a failure for itself.
    this.#module.catch(() => {});
  }

  /** Lends a worker to `job`: one that `holds` this, if there is one. */
  async lend<T>(holds: object | undefined, job: (hand: Hand) => Promise<T>): Promise<T> {
    const hand = await this.#take(holds).catch((reason) => Promise.reject(new Refusal(cannotStart(reason))));
    try {
      return await job(hand);
    } finally {
      void this.#takeBack(hand);
    }
  }

  async #take(holds?: object): Promise<Hand> {
    const module = await this.#module;
    this.#idle = this.#idle.filter((hand) => !hand.isEnded);
    const place = this.#idle.findLastIndex((hand) => hand.holds === holds);
    return this.#idle.splice(place, 1)[0] ?? new Hand(this.#spawn(), module);
  }

  async #takeBack(hand: Hand): Promise<void> {
    // One that is free must be back before the job's next step looks for it.
    if (hand.isBusy) await hand.settle();
    if (!hand.isEnded) this.#idle.push(hand);
    const bytes = () => this.#idle.reduce((sum, { bytes }) => sum + bytes, 0);
    // An edit starts its run before the last one's workers are back, so there are two sets.
    while (this.#idle.length > 2 * this.cores + 1 || bytes() > MOST_IDLE_BYTES) this.#idle.shift()?.end();
  }
}

export interface PromiseWithEnds<T> {
  promise: Promise<T>;
  resolve(value: T): void;
  reject(reason: unknown): void;
}

/** `Promise.withResolvers`, which some of the page's browsers lack. */
export function promiseWithEnds<T>(): PromiseWithEnds<T> {
  let ends!: Omit<PromiseWithEnds<T>, "promise">;
  const promise = new Promise<T>((resolve, reject) => {
    ends = { resolve, reject };
  });
  return { promise, ...ends };
}

export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
