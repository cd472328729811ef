// What passes between the page and a worker.

import type { Outcome } from "./protocol.ts";
import type { Completions, Control, Report, Request, RollReport, Story, Worked, Workload } from "./records.ts";

export type Bytes = Uint8Array<ArrayBuffer>;

/** The reply to each request. */
export interface Replies {
  declarations: string;
  decode: string;
  rules: string;
  roll: RollReport;
  complete: Completions;
  inputs: string[];
  open: Control[];
  story: Story;
  compile: Workload;
  learn: null;
  work: Worked;
  /** Whether the blocks were run without a fault. */
  help: boolean;
  sketch: Report | null;
  report: Report;
  /** The paths of the attached files. */
  files: string[];
  list: string[];
}

type KindOf<R> = R extends string ? R : keyof R;
export type ReplyTo<R extends Request> = Replies[KindOf<R> & keyof Replies];

/** A worker is first sent the module, and then one request at a time. */
export type ToWorker = { module: WebAssembly.Module } | { request: Request; attached: readonly Uint8Array[] };

export interface FromWorker {
  outcome: Outcome<unknown>;
  attached: Bytes[];
  /** It must not be used again: it has trapped. */
  isBroken: boolean;
  /** The size of its memory, which never shrinks. */
  memory: number;
}
