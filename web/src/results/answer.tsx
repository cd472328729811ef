// What surrounds any answer: how far the work has got, and whether what is shown can be trusted.

import type { ComponentChildren } from "preact";
import type { Job } from "./job.ts";

const WHILE_WORKING = {
  stale: "Working…",
  rough: "Rough figures, being sharpened…",
  unconfirmed: "Exact figures, being confirmed by trials…",
};

const WHEN_CUT_SHORT = {
  stale: "What is below is out of date.",
  rough: "These figures are rough.",
  unconfirmed: "These figures are not confirmed.",
};

function wordsFor({ phase, standing, value, fault }: Job<unknown>): string {
  if (standing === "final") return "Up to date";
  if (phase === "working") return WHILE_WORKING[standing];
  const cause = phase === "stopped" || fault?.kind === "heavy" ? "Stopped" : "There is a fault";
  return value === undefined ? cause : `${cause}. ${WHEN_CUT_SHORT[standing]}`;
}

export function Status({ job }: { job: Job<unknown> }) {
  const isWorking = job.phase === "working";
  const canGoOn = job.phase === "stopped" || (job.fault?.kind === "heavy" && job.isTimed);
  return (
    <div class="status" data-phase={job.phase} data-standing={job.standing}>
      <span role="status">{wordsFor(job)}</span>
      {isWorking && <progress aria-label="Work done" value={job.progress} />}
      {(isWorking || canGoOn) && (
        <button type="button" class="quiet" onClick={isWorking ? job.stop : job.persist}>
          {isWorking ? "Stop" : "Run to the end"}
        </button>
      )}
    </div>
  );
}

/** Fades an answer that is out of date. Only a final one can be copied or downloaded. */
export function Answer({ job, children }: { job: Job<unknown>; children: ComponentChildren }) {
  return (
    <div class="answer" data-standing={job.standing} data-phase={job.phase} inert={job.standing === "stale"}>
      {children}
    </div>
  );
}
