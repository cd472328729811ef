// The user's own files, as a new project or as part of one. Their bytes are never changed.

import type { Project } from "../engine/protocol.ts";
import { fromZip } from "./archive.ts";
import { pathsIn, quoted } from "./mentions.ts";
import { type Content, ENDINGS, fileName, hasEnding, isToml, MOST_BYTES, MOST_FILES, SIZE_LIMIT } from "./project.ts";

type Files = Project["files"];

/** As on Windows and macOS, where the text may have been written. */
const isSame = (name: string, other: string) => name.toLowerCase() === other.toLowerCase();

const isZip = (name: string) => name.toLowerCase().endsWith(".zip");

/** Each analysis among some files, or in one zip, with the files that are not analyses. */
export async function analysesIn(uploads: File[]): Promise<Project[]> {
  const zip = uploads.find(({ name }) => isZip(name));
  if (zip && uploads.length > 1) throw new Error("Open a zip by itself.");
  const files = zip ? fromZip(new Uint8Array(await zip.arrayBuffer())) : await read(uploads);

  const tomls = Object.entries(files).filter(([path]) => isToml(path));
  const mentions = tomls.map(([path, content]) => ({ path, names: quoted(content).map(fileName) }));
  // A name with no ending means a file in rules/, and only a zip still has its folders.
  const isRules = (path: string) =>
    mentions.some(
      (by) => by.path !== path && by.names.some((name) => isSame(name, path) || (!zip && isSame(`${name}.toml`, path))),
    );
  const analyses = tomls.filter(([path]) => !path.includes("/") && !isRules(path));
  const others = Object.fromEntries(Object.entries(files).filter(([path]) => !analyses.some(([own]) => own === path)));
  return analyses.map(([path, content]) => {
    const name = path.slice(0, -".toml".length);
    const own = { [`${name}.toml`]: content };
    return { name, files: { ...own, ...(zip ? others : place(others, own)) } };
  });
}

/** Each upload by the path at which it belongs in the project. */
export const placeUploads = async (uploads: File[], { files }: Project) => place(await read(uploads), files);

async function read(uploads: File[]): Promise<Files> {
  if (uploads.some(({ name }) => isZip(name))) throw new Error("A zip is a project of its own. Open it under My work.");
  const other = uploads.find(({ name }) => !hasEnding(name));
  if (other) {
    throw new Error(`${other.name} is not one of ${ENDINGS.join(" ")}. From a spreadsheet, save the table as CSV.`);
  }
  if (uploads.length > MOST_FILES || uploads.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) {
    throw new Error(`The page holds up to ${SIZE_LIMIT}.`);
  }
  const twin = uploads.find(({ name }, at) => uploads.findIndex((upload) => upload.name === name) < at);
  if (twin) throw new Error(`Two of these files are called ${twin.name}. Add one, rename it, and then add the other.`);
  const named = uploads.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]);
  return Object.fromEntries(await Promise.all(named));
}

/** A browser does not say which folder a file was in. So it goes where it is already asked for, or the usual place. */
function place(uploads: Files, present: Files): Files {
  const placed: Record<string, Content> = {};
  // Rules first, since they may ask for the tables.
  for (const [name, content] of Object.entries(uploads).sort(([a], [b]) => Number(isToml(b)) - Number(isToml(a)))) {
    const known = [...Object.keys(present), ...pathsIn({ ...present, ...placed })];
    placed[known.find((path) => isSame(fileName(path), name)) ?? (isToml(name) ? `rules/${name}` : name)] = content;
  }
  return placed;
}
