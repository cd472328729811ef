// Someone else's analysis: the result first, and what may be changed. Nothing here touches the user's own work.

import { useCallback, useEffect, useState } from "preact/hooks";
import type { Project } from "../engine/protocol.ts";
import { PATIENCE_SECONDS } from "../page/engine.ts";
import { addressOf, rewriteAddress } from "../page/route.ts";
import { fromLink, toLink } from "../project/link.ts";
import { useAnalysis } from "../results/analysis.ts";
import { Answer, Status } from "../results/answer.tsx";
import { Controls } from "../results/controls.tsx";
import { FaultView } from "../results/fault.tsx";
import { Findings } from "../results/report.tsx";
import { StoryView } from "../results/story.tsx";
import { TakeAway } from "../sharing/take-away.tsx";
import { clip } from "../widgets/bounded.tsx";
import { Fold } from "../widgets/fold.tsx";
import { useSettled, useTitle } from "../widgets/hooks.ts";
import { Wordmark } from "../widgets/masthead.tsx";
import { openAsWork } from "./opener.tsx";

export function Reader({ fragment }: { fragment: string }) {
  const { value: project, error } = useSettled(useCallback(() => fromLink(fragment), [fragment]));
  return (
    <article class="column reader">
      {project && <Shared shared={project} />}
      {error && (
        <>
          <h1>This link cannot be opened</h1>
          <p class="fault" role="alert">
            {error}
          </p>
        </>
      )}
      {(project || error) && (
        <footer>
          <Wordmark />
          <a href={addressOf({ screen: "roll" })}>Roll your own</a>
          <a href={addressOf({ screen: "gallery" })}>Examples</a>
          <a href={addressOf({ screen: "my-work" })}>My work</a>
        </footer>
      )}
    </article>
  );
}

function Shared({ shared }: { shared: Project }) {
  const [project, setProject] = useState(shared);
  const analysis = useAnalysis(project, PATIENCE_SECONDS);
  const { job } = analysis;
  const report = job.value;
  const title = clip(report?.title ?? project.name, 200);
  useTitle(title);

  // So that a reload, or the address passed on, has the reader's changes.
  const changed = useSettled(useCallback(async () => project !== shared && toLink(project), [project, shared])).value;
  useEffect(() => {
    // Safari refuses more than about three addresses a second.
    const timer = changed ? setTimeout(rewriteAddress, 350, { screen: "link", fragment: changed }) : undefined;
    return () => clearTimeout(timer);
  }, [changed]);

  return (
    <>
      <h1>{title}</h1>
      <Controls controls={analysis.controls} set={project.set} onChange={(set) => setProject({ ...project, set })} />
      <Status job={job} />
      {job.fault && <FaultView fault={job.fault} />}
      {report && (
        <Answer job={job}>
          <Findings report={report} original={analysis.original} />
        </Answer>
      )}
      {report && (
        <Fold summary="Follow one trial, die by die">
          <StoryView project={project} axes={report.axes} />
        </Fold>
      )}
      <div class="buttons">
        <button type="button" class="primary" onClick={() => openAsWork(project, title)}>
          Edit a copy
        </button>
        <TakeAway project={project} analysis={analysis} />
      </div>
    </>
  );
}
