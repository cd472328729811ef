import { useCallback } from "preact/hooks";
import { download } from "../browser/download.ts";
import type { Project } from "../engine/protocol.ts";
import { engine, PATIENCE_SECONDS } from "../page/engine.ts";
import { addressOf, isOnDisk, publicAddress } from "../page/route.ts";
import { toLink } from "../project/link.ts";
import { namedFiles } from "../project/mentions.ts";
import type { Analysis } from "../results/analysis.ts";
import { clip } from "../widgets/bounded.tsx";
import { Action, Copy, ReadOnlyText } from "../widgets/buttons.tsx";
import { Dialog } from "../widgets/dialog.tsx";
import { useSettled } from "../widgets/hooks.ts";
import { Offer } from "./offer.tsx";
import { savedPage } from "./saved-page.tsx";

/** Many chat programs take no longer a message. */
const LONG = 2000;
/** Firefox opens no longer an address. */
const TOO_LONG = 1_000_000;

/** Leaves out the files that the analysis does not read. */
async function pack(project: Project) {
  const read = await engine.reads(project, { seconds: PATIENCE_SECONDS });
  const needed = read.ok ? read.value : namedFiles(project);
  const files = Object.entries(project.files).filter(([path]) => needed.includes(path));
  return {
    fragment: await toLink({ ...project, files: Object.fromEntries(files) }),
    paths: files.map(([path]) => path),
  };
}

export function Share({ project, analysis, onClose }: { project: Project; analysis: Analysis; onClose: () => void }) {
  const { value: shared, error } = useSettled(useCallback(() => pack(project), [project]));
  const save = async () => {
    if (shared) download(`${project.name}.html`, savedPage(shared.fragment, await analysis.original()));
  };
  return (
    <Dialog title="Share" onClose={onClose}>
      {error && <p class="fault">{error}</p>}
      {shared && (
        <p>
          Readers get the whole text of {clip(shared.paths.join(", "))}, remarks too. Nothing is uploaded, and your
          later edits do not reach them.
        </p>
      )}
      <section>
        <h3>A link</h3>
        {shared && <Link fragment={shared.fragment} />}
      </section>
      <Offer title="A page for your blog" needs={analysis.job}>
        {(isReady) => (
          <>
            <p>One file that shows the result, lets readers change it, and needs nothing else.</p>
            <Action run={save} disabled={!isReady || !shared}>
              Save as a page
            </Action>
          </>
        )}
      </Offer>
    </Dialog>
  );
}

function Link({ fragment }: { fragment: string }) {
  const route = { screen: "link", fragment } as const;
  const link = publicAddress(route);
  if (link.length > TOO_LONG) return <p>These files are too large for a link. Save a page instead.</p>;
  return (
    <>
      <ReadOnlyText label="Link" text={link} rows={1} />
      <div class="buttons">
        <Copy class="primary" text={link}>
          Copy the link
        </Copy>
        <a href={addressOf(route)}>See what a reader sees</a>
      </div>
      {isOnDisk && (
        <p class="small">
          This copy of oddsmith is on your own computer, so the link cannot lead to it. Whoever has a copy can paste the
          link under My work. For anyone else, save a page.
        </p>
      )}
      {link.length > LONG && (
        <p class="small">
          It has {link.length.toLocaleString("en")} characters, which is more than some chat programs allow.
        </p>
      )}
    </>
  );
}
