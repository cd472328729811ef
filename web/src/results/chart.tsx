import { useMemo } from "preact/hooks";
import { download } from "../browser/download.ts";
import { svgAddress, toPng } from "../browser/pictures.ts";
import type { Chart, Picture } from "../engine/protocol.ts";
import { clip } from "../widgets/bounded.tsx";
import { Action } from "../widgets/buttons.tsx";

interface Props {
  chart: Chart;
  /** The chart as the command draws it, whatever the colours of this screen. Without it there are no downloads. */
  original?: () => Promise<Chart | null | undefined>;
}

export function ChartView({ chart, original }: Props) {
  const save = (ending: string, convert: (svg: string) => BlobPart | Promise<BlobPart>) => async () => {
    const { name, wide } = (await original?.()) ?? chart;
    download(`${name}.${ending}`, await convert(wide.svg));
  };
  return (
    <figure class="chart">
      <Layout class="wide" picture={chart.wide} alt={chart.alt} />
      <Layout class="narrow" picture={chart.narrow} alt={chart.alt} />
      {original && (
        <figcaption class="takeaway">
          <span>
            Download
            <Action class="quiet" label={`Download ${chart.name}.png`} run={save("png", toPng)}>
              PNG
            </Action>
            <Action class="quiet" label={`Download ${chart.name}.svg`} run={save("svg", (svg) => svg)}>
              SVG
            </Action>
          </span>
        </figcaption>
      )}
    </figure>
  );
}

/** The styles show the one that fits. */
function Layout({ picture: { svg, width, height }, alt, ...look }: { picture: Picture; alt: string; class: string }) {
  const address = useMemo(() => svgAddress(svg), [svg]);
  return (
    <img {...look} src={address} alt={clip(alt)} width={width} height={height} style={{ "--shape": width / height }} />
  );
}
