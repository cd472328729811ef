// The project's files: choosing one, and adding, renaming and removing them.

import { useState } from "preact/hooks";
import type { Project } from "../engine/protocol.ts";
import { analysisPath, checked, ENDINGS, withFileRenamed, withFiles, withoutFile } from "../project/project.ts";
import { placeUploads } from "../project/uploads.ts";
import { PickFiles } from "../widgets/buttons.tsx";
import { Confirm, Dialog } from "../widgets/dialog.tsx";
import { DropZone } from "../widgets/drop-zone.tsx";
import { LineForm } from "../widgets/line-form.tsx";
import { notify } from "../widgets/notices.tsx";
import type { Draft } from "./draft.ts";

interface Props {
  draft: Draft;
  path: string;
  /** The file that has a fault. */
  faulty?: string;
  onChoose: (path: string) => void;
}

export function Files({ draft: { project, change }, path, faulty, onChoose }: Props) {
  const [open, setOpen] = useState<"add" | "rename" | "remove">();
  const [waiting, setWaiting] = useState<Project["files"]>();
  const close = () => setOpen(undefined);
  const present = (files: Project["files"]) => Object.keys(files).filter((file) => Object.hasOwn(project.files, file));

  const add = (files: Project["files"]) => {
    change((old) => withFiles(old, files));
    notify(`Added ${Object.keys(files).join(", ")}.`);
  };
  const upload = async (uploads: File[]) => {
    close();
    const files = await placeUploads(uploads, project);
    checked(withFiles(project, files));
    if (present(files).length > 0) setWaiting(files);
    else add(files);
  };
  const create = (name: string) => {
    if (Object.hasOwn(project.files, name)) throw new Error(`There is already a file called ${name}.`);
    change((old) => checked(withFiles(old, { [name]: "" })));
    onChoose(name);
    close();
  };
  const rename = (name: string) => {
    change((old) => withFileRenamed(old, path, name));
    onChoose(name);
    close();
  };

  return (
    <div class="bar files">
      <nav class="tabs" aria-label="Files">
        {Object.keys(project.files).map((file) => (
          <button
            key={file}
            type="button"
            class={file === faulty ? "faulty" : undefined}
            aria-current={file === path}
            onClick={() => onChoose(file)}
          >
            {file}
          </button>
        ))}
      </nav>
      <button type="button" class="quiet" onClick={() => setOpen("add")}>
        Add a file
      </button>
      <button type="button" class="quiet" onClick={() => setOpen("rename")}>
        Rename
      </button>
      {path !== analysisPath(project) && (
        <button type="button" class="quiet" onClick={() => setOpen("remove")}>
          Remove
        </button>
      )}

      <DropZone label="Drop tables or rules files to add them" onFiles={upload} />
      {open === "add" && (
        <Dialog title="Add a file" onClose={close}>
          <section>
            <h3>From your computer</h3>
            <p>
              Use a table, saved as CSV, by writing <code>monsters = "monsters.csv"</code> under <code>[tables]</code>.
              Use a rules file by putting its name in the list <code>rules</code>. You can also drop files on the page.
            </p>
            <PickFiles class="primary" accept={ENDINGS} onFiles={upload}>
              Choose files
            </PickFiles>
          </section>
          <section>
            <h3>An empty one</h3>
            <LineForm label="Name" first="rules/house-rules.toml" verb="Create" onLine={create} />
          </section>
        </Dialog>
      )}
      {open === "rename" && (
        <Dialog title={`Rename ${path}`} onClose={close}>
          <LineForm label="Name" first={path} verb="Rename" onLine={rename} />
        </Dialog>
      )}
      {open === "remove" && (
        <Confirm
          title="Remove this file?"
          verb="Remove"
          onClose={close}
          onConfirm={() => change((old) => withoutFile(old, path))}
        >
          {path} will be taken out of this analysis, with any changes that you made to it here.
        </Confirm>
      )}
      {waiting && (
        <Confirm title="Replace?" verb="Replace" onClose={() => setWaiting(undefined)} onConfirm={() => add(waiting)}>
          This analysis already has {present(waiting).join(", ")}. Any changes that you made to it here will be lost.
        </Confirm>
      )}
    </div>
  );
}
