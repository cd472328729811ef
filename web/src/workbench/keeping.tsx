// Says where the work is kept.

import { useState } from "preact/hooks";
import { addressOf } from "../page/route.ts";
import { allWork, isOnShelf, isUnsaved, relatives } from "../project/shelf.ts";
import { useShelf } from "../widgets/hooks.ts";
import type { Draft } from "./draft.ts";

export function Keeping({ draft: { id, project } }: { draft: Draft }) {
  useShelf();
  if (!id) return <Untouched name={project.name} />;
  if (isUnsaved(id)) return <p class="keeping">Not saved.</p>;
  if (relatives(id).length === 0) {
    if (isOnShelf(id)) return <p class="keeping">Saved in this browser.</p>;
    return (
      <p class="keeping banner" role="status">
        This has been deleted from the browser. Change anything to save it again.
      </p>
    );
  }
  return (
    <p class="keeping banner" role="status">
      Another tab has changed this analysis too. What you change here is kept as a separate version, under{" "}
      <a href={addressOf({ screen: "my-work" })}>My work</a>.
    </p>
  );
}

function Untouched({ name }: { name: string }) {
  const [copy] = useState(() => allWork().find(({ project }) => project.name === name));
  if (!copy) return <p class="keeping">Change anything, and it becomes your own copy.</p>;
  return (
    <p class="keeping banner">
      This is the example as it came. <a href={addressOf({ screen: "work", id: copy.id })}>Open your copy</a>
    </p>
  );
}
