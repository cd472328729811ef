// The editor, and beside it what the text comes to.

import { useEffect, useState } from "preact/hooks";
import { Editor } from "../editor/editor.tsx";
import type { Position } from "../engine/protocol.ts";
import { analysisPath, withFiles } from "../project/project.ts";
import { useAnalysis } from "../results/analysis.ts";
import { Answer, Status } from "../results/answer.tsx";
import { Controls } from "../results/controls.tsx";
import { FaultView } from "../results/fault.tsx";
import { Findings } from "../results/report.tsx";
import { StoryView } from "../results/story.tsx";
import { TakeAway } from "../sharing/take-away.tsx";
import { clip } from "../widgets/bounded.tsx";
import { useTitle } from "../widgets/hooks.ts";
import { type Start, useDraft } from "./draft.ts";
import { Files } from "./files.tsx";
import { Keeping } from "./keeping.tsx";

const VIEWS = [
  ["results", "Results"],
  ["story", "One trial"],
] as const;

export function Workbench({ start }: { start: Start }) {
  const draft = useDraft(start);
  const { project, change } = draft;
  const analysis = useAnalysis(project);
  const { job } = analysis;
  const report = job.value;
  const [view, setView] = useState<(typeof VIEWS)[number][0]>("results");
  const [chosen, choose] = useState<{ path: string; visit?: Position }>();
  const path = chosen && Object.hasOwn(project.files, chosen.path) ? chosen.path : analysisPath(project);

  const title = clip(report?.title ?? start.title, 200);
  useTitle(title);
  useEffect(() => draft.entitle(title));

  return (
    <div class="workbench">
      <section class="source" aria-label="The analysis">
        <Files
          draft={draft}
          path={path}
          faulty={job.fault?.places.find((place) => !place.isBuiltin)?.file}
          onChoose={(path) => choose({ path })}
        />
        <Editor
          project={project}
          path={path}
          fault={job.fault}
          visit={chosen?.visit}
          onEdit={(path, text) => change((old) => withFiles(old, { [path]: text }))}
        />
        {job.fault && (
          <FaultView fault={job.fault} onVisit={({ file, start }) => choose({ path: file, visit: { ...start } })} />
        )}
        <Keeping draft={draft} />
      </section>

      <section class="outcome" aria-label="What it comes to">
        <div class="bar">
          <nav class="tabs" aria-label="Views">
            {VIEWS.map(([name, words]) => (
              <button key={name} type="button" aria-current={name === view} onClick={() => setView(name)}>
                {words}
              </button>
            ))}
          </nav>
          <TakeAway project={project} analysis={analysis} />
        </div>
        <div class="sheet">
          <h1>{title}</h1>
          <Controls controls={analysis.controls} set={project.set} onChange={draft.adjust} />
          {view === "story" && <StoryView project={project} axes={report?.axes ?? []} />}
          {view === "results" && <Status job={job} />}
          {view === "results" && report && (
            <Answer job={job}>
              <Findings report={report} original={analysis.original} />
            </Answer>
          )}
        </div>
      </section>
    </div>
  );
}
