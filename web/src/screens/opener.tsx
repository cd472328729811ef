// Opening the user's own files as new work.

import { useState } from "preact/hooks";
import type { Project } from "../engine/protocol.ts";
import { goTo } from "../page/route.ts";
import { analysisPath, checked } from "../project/project.ts";
import { addWork } from "../project/shelf.ts";
import { analysesIn } from "../project/uploads.ts";
import { Action } from "../widgets/buttons.tsx";
import { Dialog } from "../widgets/dialog.tsx";

export const openAsWork = (project: Project, title = project.name) =>
  goTo({ screen: "work", id: addWork(checked(project), title) });

/** `question` is to be drawn. It asks which analysis to open, when the files hold several. */
export function useOpener() {
  const [choices, setChoices] = useState<Project[]>();
  const open = async (files: File[]) => {
    const [first, ...others] = await analysesIn(files);
    if (!first) throw new Error("None of these is an analysis, which ends in .toml. To use a table, add it to one.");
    if (others.length === 0) openAsWork(first);
    else setChoices([first, ...others]);
  };
  const choose = (project: Project) => {
    setChoices(undefined);
    openAsWork(project);
  };
  const question = choices && (
    <Dialog title="Open which analysis?" onClose={() => setChoices(undefined)}>
      <div class="buttons">
        {choices.map((project) => (
          <Action key={project.name} run={() => choose(project)}>
            {analysisPath(project)}
          </Action>
        ))}
      </div>
    </Dialog>
  );
  return { open, question };
}
