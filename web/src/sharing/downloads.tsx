import { download } from "../browser/download.ts";
import { toPng } from "../browser/pictures.ts";
import type { Project, Report } from "../engine/protocol.ts";
import { engine, orThrow } from "../page/engine.ts";
import { toZip } from "../project/archive.ts";
import { csvName } from "../results/csv-name.ts";
import type { Job } from "../results/job.ts";
import { Action } from "../widgets/buttons.tsx";
import { Dialog } from "../widgets/dialog.tsx";
import { Offer } from "./offer.tsx";

export const downloadSources = (project: Project) => download(`${project.name}.zip`, toZip(project));

async function downloadAll(project: Project) {
  download(`${project.name}.zip`, toZip(project, orThrow(await engine.files(project, { rasterise: toPng }))));
}

async function downloadFigures(project: Project, report?: Report) {
  const output = orThrow(await engine.files(project, { rasterise: async () => new Uint8Array() }));
  const results = output.find(({ path }) => path.endsWith("/results.csv"));
  if (results) download(csvName("results", report?.controls), results.bytes);
}

export function Downloads({ project, job, onClose }: { project: Project; job: Job<Report>; onClose: () => void }) {
  return (
    <Dialog title="Download" onClose={onClose}>
      <Offer title="The whole project" needs={job}>
        {(isReady) => (
          <>
            <p>Your files, and every table and chart, in the folders that the oddsmith command uses.</p>
            <div class="buttons">
              <Action class="primary" run={() => downloadAll(project)} disabled={!isReady}>
                Everything (.zip)
              </Action>
              <Action run={() => downloadFigures(project, job.value)} disabled={!isReady}>
                Every figure (results.csv)
              </Action>
            </div>
          </>
        )}
      </Offer>
      <section>
        <h3>A copy to keep</h3>
        <p>The analysis and its own files. Either zip can be opened again under My work.</p>
        <Action run={() => downloadSources(project)}>Only the files (.zip)</Action>
      </section>
    </Dialog>
  );
}
