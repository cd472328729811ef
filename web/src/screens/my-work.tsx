import { useState } from "preact/hooks";
import { addressOf, goTo, routeOf } from "../page/route.ts";
import { ENDINGS } from "../project/project.ts";
import { allWork, isUnsaved, relatives, removeWork, type Work } from "../project/shelf.ts";
import { downloadSources } from "../sharing/downloads.tsx";
import { Action, PickFiles } from "../widgets/buttons.tsx";
import { Confirm } from "../widgets/dialog.tsx";
import { useShelf, useTitle } from "../widgets/hooks.ts";
import { LineForm } from "../widgets/line-form.tsx";
import { openAsWork } from "./opener.tsx";

const FIRST_TEXT = `title = "How often does each roll reach the target?"

# The things to compare. Every target is tried with every roll.
[vary]
target = "8..16"
roll = ["d20", "3d6", "2d20kh1"]

# What to work out. Each line gets a table and a chart.
[measure]
success = "chance(roll >= target)"
`;

const startAfresh = () => openAsWork({ name: "my-analysis", files: { "my-analysis.toml": FIRST_TEXT } });

function openLink(link: string) {
  const route = routeOf(link.slice(link.indexOf("#") + 1));
  if (route.screen === "roll" && !route.text)
    throw new Error("That is not one of oddsmith's links, which have #v1 in them.");
  goTo(route);
}

export function MyWork({ onFiles }: { onFiles: (files: File[]) => unknown }) {
  useTitle("My work");
  useShelf();
  const all = allWork();
  const [doomed, setDoomed] = useState<Work>();
  return (
    <div class="column">
      <h1>My work</h1>
      <p class="lead">
        Whatever you change is saved as you type, in this browser alone. Clearing the browser's data clears it too, so
        download what you want to keep.
      </p>
      <div class="buttons">
        <button type="button" class="primary" onClick={startAfresh}>
          New analysis
        </button>
        <PickFiles accept={[...ENDINGS, ".zip"]} onFiles={onFiles}>
          Open files
        </PickFiles>
      </div>
      {all.length === 0 && (
        <p class="empty">
          Nothing here yet. The quickest start is to change <a href={addressOf({ screen: "gallery" })}>an example</a>.
        </p>
      )}
      <ul class="shelf">
        {all.map((work) => (
          <Entry key={work.id} work={work} onDelete={() => setDoomed(work)} />
        ))}
      </ul>
      <LineForm label="Were you sent a link?" verb="Open the link" onLine={openLink} />
      {doomed && (
        <Confirm
          title="Delete this analysis?"
          verb="Delete"
          onClose={() => setDoomed(undefined)}
          onConfirm={() => removeWork(doomed.id)}
        >
          “{doomed.title}” and its files will be deleted from this browser for good.
        </Confirm>
      )}
    </div>
  );
}

function Entry({ work: { id, title, changed, project }, onDelete }: { work: Work; onDelete: () => void }) {
  const versions = 1 + relatives(id).length;
  const when = new Date(changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  return (
    <li>
      <div>
        <a href={addressOf({ screen: "work", id })}>{title}</a>
        <p class="small">
          {project.name} · {when} {versions > 1 && `· one of ${versions} versions from different tabs `}
          {isUnsaved(id) && <strong>· not saved</strong>}
        </p>
      </div>
      <Action class="quiet" label={`Download ${title}`} run={() => downloadSources(project)}>
        Download
      </Action>
      <button type="button" class="quiet" aria-label={`Delete ${title}`} onClick={onDelete}>
        Delete
      </button>
    </li>
  );
}
