import { useCallback, useState } from "preact/hooks";
import type { Control, Project, Report } from "../engine/protocol.ts";
import { engine, orThrow } from "../page/engine.ts";
import { useTheme } from "../widgets/hooks.ts";
import { type Job, type Question, useJob } from "./job.ts";

export interface Analysis {
  job: Job<Report>;
  /** Those of the last text that could be read. */
  controls: Control[];
  /** The report as the command draws it, whatever the colours of this screen. */
  original: () => Promise<Report>;
}

/** Runs the project, and again whenever it changes. */
export function useAnalysis(project: Project, seconds?: number): Analysis {
  const theme = useTheme();
  const [controls, setControls] = useState<Control[]>([]);
  const question = useCallback<Question<Report>>(
    ({ onEarly, ...watch }) =>
      engine.run(project, {
        ...watch,
        theme,
        onControls: setControls,
        onRough: (report) => onEarly(report, report.isExact),
      }),
    [project, theme],
  );
  const original = useCallback(async () => orThrow(await engine.run(project, { theme: "light" })), [project]);
  return { job: useJob(question, seconds), controls, original };
}
