// The faults that the library cannot report itself.

import type { Fault } from "./records.ts";

const USE_THE_COMMAND = "or download the project and run it with the `oddsmith` command";

function fault(kind: Fault["kind"], cause: string, fix: string, notes: string[] = []): Fault {
  const text = [`error: ${cause}`, ...notes.map((note) => `  = note: ${note}`), `  = help: ${fix}`].join("\n");
  return { kind, cause, places: [], notes, fixes: [fix], text };
}

export const tooSlow = (seconds: number) =>
  fault(
    "heavy",
    `this was stopped after ${seconds} second${seconds === 1 ? "" : "s"}`,
    `use fewer trials or cases, ${USE_THE_COMMAND}`,
  );

export const outOfMemory = (sign: string) =>
  fault("heavy", "this needs more memory than the page has", `use fewer cases or outcomes, ${USE_THE_COMMAND}`, [sign]);

export const tooDeep = (sign: string) =>
  fault("heavy", "this is nested too deeply for the browser", `give names to some of its parts, ${USE_THE_COMMAND}`, [
    sign,
  ]);

export const lostWorker = () =>
  fault("heavy", "the browser stopped the work", `try again, perhaps with fewer cases, ${USE_THE_COMMAND}`);

export const panicked = (message: string) =>
  fault("broken", "oddsmith went wrong", "this is not your file's fault: please report it, with the file", [message]);

export const cannotStart = (reason: unknown) =>
  fault("broken", "this browser cannot run oddsmith", "try an up-to-date browser", [String(reason)]);

/** A fault on its way out of a job. */
export class Refusal extends Error {
  readonly fault: Fault;

  constructor(fault: Fault) {
    super(fault.cause);
    this.fault = fault;
  }
}
