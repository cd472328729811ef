// The page's one engine.

import { startEngine } from "../engine/index.ts";
import type { Outcome } from "../engine/protocol.ts";
import { unpack } from "./contents.ts";

/** The bundle of `engine/worker.ts`, which the bundler puts here. */
declare const WORKER_SOURCE: string;

const workerAddress = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

export const engine = startEngine({ wasm: unpack("wasm"), spawn: () => new Worker(workerAddress) });

/** How long work that a link may have asked for can go on, before the reader is asked. */
export const PATIENCE_SECONDS = 20;

/** For a button's action, whose failure is told in a line. */
export function orThrow<T>(outcome: Outcome<T>): T {
  if (!outcome.ok) throw new Error(outcome.fault.cause);
  return outcome.value;
}
