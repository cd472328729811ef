import { useId } from "preact/hooks";
import { download } from "../browser/download.ts";
import type { Control, Table } from "../engine/protocol.ts";
import { clip } from "../widgets/bounded.tsx";
import { Action, Copy } from "../widgets/buttons.tsx";
import { csvName } from "./csv-name.ts";

const MOST_IN_AN_ENTRY = 200;

export function TableView({ table, canTake, controls }: { table: Table; canTake: boolean; controls?: Control[] }) {
  const { name, title, header, rows, labelColumns, notes, isComparison } = table;
  const heading = useId();
  const entries = (row: string[], scope: "col" | "row") =>
    row.map((entry, column) => {
      const [text, isLabel] = [clip(entry, MOST_IN_AN_ENTRY), column < labelColumns];
      const Entry = isLabel || scope === "col" ? "th" : "td";
      return (
        // biome-ignore lint/suspicious/noArrayIndexKey: an entry is known only by its place
        <Entry key={column} scope={Entry === "th" ? scope : undefined} class={isLabel ? "label" : undefined}>
          {text}
        </Entry>
      );
    });
  return (
    <section class={isComparison ? "table comparison" : "table"}>
      {title && <h2 id={heading}>{clip(title)}</h2>}
      {rows.length > 0 && (
        <div class="scroll">
          <table aria-labelledby={title ? heading : undefined}>
            <thead>
              <tr>{entries(header, "col")}</tr>
            </thead>
            <tbody>
              {rows.map((row, place) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: as is a row
                <tr key={place}>{entries(row, "row")}</tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {notes.length > 0 && <p class="small">{clip(notes.join(" "))}</p>}
      {canTake && rows.length > 0 && (
        <div class="takeaway">
          <span>
            Copy
            <Copy class="quiet" label={`Copy ${name} as Markdown`} text={table.markdown}>
              Markdown
            </Copy>
            <Copy class="quiet" label={`Copy ${name} as HTML`} text={table.html} html={table.html}>
              HTML
            </Copy>
            <Copy class="quiet" label={`Copy ${name} as BBCode`} text={table.bbcode}>
              BBCode
            </Copy>
          </span>
          <span>
            Download
            <Action
              class="quiet"
              label={`Download ${name}.csv`}
              run={() => download(csvName(name, controls), table.csv)}
            >
              CSV
            </Action>
          </span>
        </div>
      )}
    </section>
  );
}
