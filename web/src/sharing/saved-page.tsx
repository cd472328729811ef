// A copy of this whole page that opens on one analysis, in the reader's view.

import { type ComponentChild, render } from "preact";
import type { Project, Report } from "../engine/protocol.ts";
import { ownParts } from "../page/contents.ts";
import { pageHtml } from "../page/html.ts";
import { toLink } from "../project/link.ts";
import { Findings } from "../results/report.tsx";

export async function savedPage(project: Project, report: Report): Promise<string> {
  const parts = ownParts();
  const placeholder = (
    <main>
      <article class="column reader">
        <h1>{report.title}</h1>
        <Findings report={report} />
      </article>
    </main>
  );
  return pageHtml({
    ...parts,
    title: toHtml(report.title),
    placeholder: toHtml(placeholder),
    blocks: { ...parts.blocks, shared: await toLink(project) },
  });
}

/** The browser does the escaping. */
function toHtml(content: ComponentChild): string {
  const holder = document.createElement("div");
  render(content, holder);
  const html = holder.innerHTML;
  render(null, holder);
  return html;
}
