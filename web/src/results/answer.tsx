// What surrounds any answer: how far the work has got, and whether what is shown can be trusted.

import type { ComponentChildren } from "preact";
import type { Job } from "./job.ts";

function wordsFor({ phase, standing, value, fault }: Job<unknown>): string {
  if (phase === "done") return "Up to date";
  const isRough = standing === "rough";
  if (phase === "working") return isRough ? "Rough figures, being sharpened…" : "Working…";
  const cause = phase === "stopped" || fault?.kind === "heavy" ? "Stopped" : "There is a fault";
  if (value === undefined) return cause;
  return isRough ? `${cause}. These figures are rough.` : `${cause}. What is below is out of date.`;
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
