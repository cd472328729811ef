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
  /** Gives the title by which the shelf lists it. */
  entitle(title: string): void;
}

/** A project that is saved whenever it changes. */
export function useDraft(start: Start): Draft {
  const [writer] = useState(() => new Writer(start.id));
  const latest = useRef(start);
  const [{ project, id }, setShown] = useState(start);
  const save = (changes: Partial<Start>) => {
    latest.current = { ...latest.current, ...changes, id: writer.id };
    writer.save(latest.current.project, latest.current.title);
    rewriteAddress({ screen: "work", id: writer.id });
    setShown(latest.current);
  };
  return {
    project,
    id,
    change: (how) => save({ project: how(latest.current.project) }),
    entitle(title) {
      if (title === latest.current.title) return;
      // Only looking at an example does not put it on the shelf.
      if (latest.current.id) save({ title });
      else latest.current = { ...latest.current, title };
    },
  };
}
