import { useState } from "preact/hooks";
import type { Project } from "../engine/protocol.ts";
import type { Analysis } from "../results/analysis.ts";
import { Downloads } from "./downloads.tsx";
import { Share } from "./share.tsx";

/** The two buttons that take a whole analysis out of the page. */
export function TakeAway({ project, analysis }: { project: Project; analysis: Analysis }) {
  const [open, setOpen] = useState<"downloads" | "share">();
  const close = () => setOpen(undefined);
  return (
    <>
      <button type="button" onClick={() => setOpen("downloads")}>
        Download
      </button>
      <button type="button" class="share" onClick={() => setOpen("share")}>
        Share
      </button>
      {open === "downloads" && <Downloads project={project} job={analysis.job} onClose={close} />}
      {open === "share" && <Share project={project} analysis={analysis} onClose={close} />}
    </>
  );
}
