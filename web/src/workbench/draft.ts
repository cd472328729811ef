import { useRef, useState } from "preact/hooks";
import type { Project } from "../engine/protocol.ts";
import { rewriteAddress } from "../page/route.ts";
import { Writer } from "../project/shelf.ts";

export interface Start {
  project: Project;
  title: string;
  /** Its place on the shelf. An example has none until it is changed. */
  id?: string;
}

export interface Draft {
  project: Project;
  id?: string;
  /** Saves at once. */
  change(how: (project: Project) => Project): void;
  /** Moves the controls. */
  adjust(set: Project["set"]): void;
  /** Gives the title by which the shelf lists it. */
  entitle(title: string): void;
}

/** A project that is saved whenever it changes. */
export function useDraft(start: Start): Draft {
  const [writer] = useState(() => new Writer(start.id));
  const latest = useRef(start);
  const [{ project, id }, setShown] = useState(start);
  const update = (changes: Partial<Start>) => {
    latest.current = { ...latest.current, ...changes };
    // Only looking at an example, or playing with its controls, does not put it on the shelf.
    if (latest.current.id) {
      latest.current.id = writer.id;
      writer.save(latest.current.project, latest.current.title);
      rewriteAddress({ screen: "work", id: writer.id });
    }
    setShown(latest.current);
  };
  return {
    project,
    id,
    change: (how) => update({ project: how(latest.current.project), id: writer.id }),
    adjust: (set) => update({ project: { ...latest.current.project, set } }),
    entitle(title) {
      if (title !== latest.current.title) update({ title });
    },
  };
}
