// A copy of this whole page that opens on one analysis, in the reader's view.

import { type ComponentChild, render } from "preact";
import type { Report } from "../engine/protocol.ts";
import { ownParts } from "../page/contents.ts";
import { pageHtml } from "../page/html.ts";
import { Findings } from "../results/report.tsx";

/** `link` is the fragment that holds the analysis. */
export function savedPage(link: string, report: Report): string {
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
    blocks: { ...parts.blocks, shared: link },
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
