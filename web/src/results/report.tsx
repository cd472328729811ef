import { useMemo } from "preact/hooks";
import type { Report } from "../engine/protocol.ts";
import { clip, Preformatted, Some } from "../widgets/bounded.tsx";
import { ChartView } from "./chart.tsx";
import { TableView } from "./table.tsx";

export function Description({ report: { paragraphs, source } }: { report: Report }) {
  return (
    <div class="description">
      <Some items={paragraphs} step={20}>
        {(paragraph) => <p>{clip(paragraph, 10_000)}</p>}
      </Some>
      {source && <p class="small">Source: {clip(source)}</p>}
    </div>
  );
}

interface Props {
  report: Report;
  /** The report as the command draws it. Without it, nothing can be copied or downloaded. */
  original?: () => Promise<Report>;
}

export function Findings({ report, original }: Props) {
  // The tables can be large, and the progress bar beside them moves many times a second.
  return useMemo(() => {
    const originalOf = (name: string) =>
      original && (async () => (await original()).charts.find((chart) => chart.name === name));
    return (
      <>
        <Some items={report.failures} step={10}>
          {(line) => <p class="fault">Expectation failed: {clip(line)}</p>}
        </Some>
        <Some items={report.charts} step={8}>
          {(chart) => <ChartView key={chart.name} chart={chart} original={originalOf(chart.name)} />}
        </Some>
        <Some items={report.play} step={8}>
          {(text) => <Preformatted text={text} />}
        </Some>
        <Some items={report.tables} step={8}>
          {(table) => <TableView key={table.name} table={table} canTake={original !== undefined} />}
        </Some>
        <div class="notes">
          <Some items={report.notes} step={20}>
            {(note) => <p>{clip(note)}</p>}
          </Some>
        </div>
      </>
    );
  }, [report, original]);
}
