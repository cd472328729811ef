// A project as a zip, laid out as the command expects: `analyses/` and `output/`.

import { type UnzipFileInfo, unzipSync, zipSync } from "fflate";
import { type Bytes, toBytes } from "../browser/bytes.ts";
import type { Project, SavedFile } from "../engine/protocol.ts";
import { hasEnding, MOST_BYTES, MOST_FILES, SIZE_LIMIT } from "./project.ts";

export function toZip(project: Project, output: SavedFile[] = []): Bytes {
  const sources = Object.entries(project.files).map(([path, content]) => [`analyses/${path}`, toBytes(content)]);
  const results = output.map(({ path, bytes }) => [`output/${path}`, bytes]);
  return new Uint8Array(zipSync(Object.fromEntries([...sources, ...results])));
}

/** The folder `analyses`, which may be inside one more, as when a project's own folder is zipped. */
const SOURCES = /^([^/]+\/)?analyses\//;

/** The files in its `analyses`, by their paths from there. */
export function fromZip(zip: Bytes): Project["files"] {
  let [count, size] = [0, 0];
  const isWithinLimits = () => count <= MOST_FILES && size <= MOST_BYTES;
  const filter = ({ name, originalSize }: UnzipFileInfo) => {
    if (!SOURCES.test(name) || !hasEnding(name) || name.includes("/.")) return false;
    count += 1;
    size += originalSize;
    return isWithinLimits();
  };
  let entries: [string, Uint8Array][];
  try {
    entries = Object.entries(unzipSync(zip, { filter }));
  } catch {
    throw new Error("This zip is damaged, and cannot be opened.");
  }
  if (!isWithinLimits()) throw new Error(`The page holds up to ${SIZE_LIMIT}.`);
  if (entries.length === 0) throw new Error("This zip has no folder called analyses with a .toml file in it.");
  return Object.fromEntries(entries.map(([path, bytes]) => [path.replace(SOURCES, ""), bytes]));
}
