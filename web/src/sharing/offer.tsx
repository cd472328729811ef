import type { ComponentChildren } from "preact";
import type { Job } from "../results/job.ts";

interface Props {
  title: string;
  needs: Job<unknown>;
  children: (isReady: boolean) => ComponentChildren;
}

/** Something to take away that holds figures, and so must wait for the final ones. */
export function Offer({ title, needs: { phase }, children }: Props) {
  return (
    <section>
      <h3>{title}</h3>
      {children(phase === "done")}
      {phase === "working" && <p class="small">This will be ready when the figures are.</p>}
      {(phase === "failed" || phase === "stopped") && (
        <p class="small">This needs an analysis that has run to the end.</p>
      )}
    </section>
  );
}
