import { useMemo } from "preact/hooks";
import type { Chart, Report } from "../engine/protocol.ts";
import { clip, Preformatted, Some } from "../widgets/bounded.tsx";
import { ChartView } from "./chart.tsx";
import { TableView } from "./table.tsx";

function Description({ report: { paragraphs, source } }: { report: Report }) {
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

/** The first chart comes first, so that it is in sight of the controls and the editor. */
export function Findings({ report, original }: Props) {
  // The tables can be large, and the progress bar beside them moves many times a second.
  return useMemo(() => {
    const { charts } = report;
    const draw = (chart: Chart) => {
      const own = original && (async () => (await original()).charts.find(({ name }) => name === chart.name));
      return <ChartView key={chart.name} chart={chart} original={own} />;
    };
    return (
      <>
        <Some items={report.failures} step={10}>
          {(line) => <p class="fault">Expectation failed: {clip(line)}</p>}
        </Some>
        {charts.slice(0, 1).map(draw)}
        <Description report={report} />
        <Some items={charts.slice(1)} step={8}>
          {draw}
        </Some>
        {report.play.length > 0 && <Preformatted text={report.play.join("\n")} />}
        <Some items={report.tables} step={8}>
          {(table) => (
            <TableView key={table.name} table={table} controls={report.controls} canTake={original !== undefined} />
          )}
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
