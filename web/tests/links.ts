// Links made without the page, from the description in docs/architecture.md.

import { gzipSync } from "node:zlib";

export function packed(bytes: Buffer): string {
  const data = gzipSync(bytes).toString("base64url");
  return `v1.${data.length}.${data}`;
}

export function linkTo(text: string, others: Record<string, string> = {}, name = "shared"): string {
  const files = Object.entries({ [`${name}.toml`]: text, ...others });
  const header = { name, files: files.map(([path, content]) => [path, Buffer.byteLength(content)]), set: {} };
  return packed(Buffer.from(`${JSON.stringify(header)}\n${files.map(([, content]) => content).join("")}`));
}

/** An analysis whose one figure is (21 - target) / 20. */
export const d20 = (target: number, title = `At least ${target}`) =>
  `title = ${JSON.stringify(title)}\n\n[measure]\nhit = "chance(d20 >= ${target})"\n`;

/** Gives rough figures at once, and would take days to finish. */
export const ENDLESS = `title = "Endless"
engine = "simulate"
trials = 1_000_000_000_000_000

[measure]
hit = "chance(d20 >= 11)"
`;
