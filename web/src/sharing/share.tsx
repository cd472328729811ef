import { useCallback } from "preact/hooks";
import { download } from "../browser/download.ts";
import type { Project } from "../engine/protocol.ts";
import { addressOf, isOnDisk, publicAddress } from "../page/route.ts";
import { toLink } from "../project/link.ts";
import type { Analysis } from "../results/analysis.ts";
import { Action, Copy, ReadOnlyText } from "../widgets/buttons.tsx";
import { Dialog } from "../widgets/dialog.tsx";
import { useSettled } from "../widgets/hooks.ts";
import { Offer } from "./offer.tsx";
import { savedPage } from "./saved-page.tsx";

/** Many chat programs take no longer a message. */
const LONG = 2000;
/** Firefox opens no longer an address. */
const TOO_LONG = 1_000_000;

export function Share({ project, analysis, onClose }: { project: Project; analysis: Analysis; onClose: () => void }) {
  const { value: fragment, error } = useSettled(useCallback(() => toLink(project), [project]));
  const save = async () => download(`${project.name}.html`, await savedPage(project, await analysis.original()));
  return (
    <Dialog title="Share" onClose={onClose}>
      <section>
        <h3>A link</h3>
        {error && <p class="fault">{error}</p>}
        {fragment && <Link fragment={fragment} />}
      </section>
      <Offer title="A page for your blog" needs={analysis.job}>
        {(isReady) => (
          <>
            <p>One file that shows the result, lets readers change it, and needs nothing else.</p>
            <Action run={save} disabled={!isReady}>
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
      <p>
        It holds the analysis and all its files, remarks too. Nothing is uploaded, and later edits do not change it.
      </p>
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
